"""Measures of a `Text`."""
