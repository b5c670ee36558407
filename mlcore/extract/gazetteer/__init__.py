"""Phrases from gold and from terminologies, and where they stand in a text."""
