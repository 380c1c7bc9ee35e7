"""Morphological analysers, for the scripts in which the word rule is not enough."""
