"""Unfamiliar reports, and the monitor."""
