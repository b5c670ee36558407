"""Replaces what identifies a person in a record. It goes by patterns, and patterns miss things."""

from mlcore.deidentify.deidentifier import Deidentifier, Preview

__all__ = ["Deidentifier", "Preview"]
