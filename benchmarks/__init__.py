"""Measurements beside the peers. Run each from the repository root with `python -m`."""
