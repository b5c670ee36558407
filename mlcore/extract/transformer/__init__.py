"""The transformer tagger. Its modules load torch."""
