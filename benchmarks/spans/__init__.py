"""Benchmarks of entities and their codes. docs/taggers.md has the taggers' figures."""
