"""Goldread's web app: the only code that knows a database."""
