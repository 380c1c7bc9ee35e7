"""The tests, on plain numbers: differences between groups, trends, and the correction for many tests."""
