"""Benchmarks of entities and their codes. docs/benchmarks.md has their figures."""
