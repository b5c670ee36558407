"""Goldread on a whole archive, through its commands. Each benchmark has a scratch home."""
