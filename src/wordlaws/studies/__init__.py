"""Whole jobs, from an input to a result."""
