"""Linking entities to a terminology's codes: by their letters, and by a bi-encoder."""
