"""The cohesion of one text, or of groups."""
