"""Thin pages: check access, parse, call a service, respond."""
