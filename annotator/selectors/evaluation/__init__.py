"""The figures on rules and models."""
