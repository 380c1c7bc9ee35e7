"""Many documents, measured into a folder that a later run resumes."""
