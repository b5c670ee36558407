"""The `goldread` commands."""
