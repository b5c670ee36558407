from .selection import BLIND_REASONS, Pick

__all__ = ["BLIND_REASONS", "Pick"]
