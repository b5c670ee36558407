"""Benchmarks of the learning loop. docs/learning.md has their figures."""
