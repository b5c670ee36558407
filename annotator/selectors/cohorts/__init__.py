"""Searches that join conditions with and, or and not, and the cohorts that they define."""
