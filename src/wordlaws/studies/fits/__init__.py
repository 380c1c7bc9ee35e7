"""A power law and its rivals, on any numbers."""
