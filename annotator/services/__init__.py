"""Writes: the workflow, one job a module. Services own the transactions and the rules."""
