"""Bringing reports in, finding them and leaving them out."""
