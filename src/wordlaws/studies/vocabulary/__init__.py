"""The size of a vocabulary, and its growth to come."""
