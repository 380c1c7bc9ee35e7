"""A text's word network, or any other."""
