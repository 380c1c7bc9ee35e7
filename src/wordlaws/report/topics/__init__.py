"""One module a subject, each registering the sections of its results."""
