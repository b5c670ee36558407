"""Rounds, their predictions, and the evaluation set."""
