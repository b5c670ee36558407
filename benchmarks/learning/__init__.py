"""Benchmarks of the learning loop. docs/benchmarks.md has their figures."""
