"""The laws of one text, or of a few side by side."""
