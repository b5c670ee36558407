"""Goldread's labelling engine. It knows no database, so it also works from a notebook."""
