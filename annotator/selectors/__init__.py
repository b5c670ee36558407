"""Reads: what pages, exports and services ask of the tables. Nothing here changes them."""
