"""Learned taggers. Only the modules of each kind import torch."""
