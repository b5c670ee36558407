"""Imported labellers and the language model."""
