"""The statistical laws of text."""
