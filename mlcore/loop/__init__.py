"""Rounds of training, scoring and sampling, and ways to check them."""
