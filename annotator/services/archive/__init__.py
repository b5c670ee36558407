"""Bringing reports in, correcting them and leaving them out."""
