"""The evaluation set, and the figures on rules and models."""
