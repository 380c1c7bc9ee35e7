"""Graph files, as lists of edges."""
