"""How long work tells its caller where it stands."""

from collections.abc import Callable

# What is being done, and the share of the whole that is finished.
Progress = Callable[[str, float], None]


def silent(_step: str, _share: float) -> None:
    """The progress callback of a caller who does not watch."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Report a step's own progress as a stretch of the whole."""
    return lambda step, share: progress(step, start + (end - start) * share)
