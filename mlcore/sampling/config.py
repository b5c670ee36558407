"""How the next reports are picked. Light enough for the web process to import."""

from dataclasses import dataclass

# The first is the default.
STRATEGIES = ("mammobert", "entropy", "margin", "random")


@dataclass(frozen=True)
class SamplingConfig:
    size: int
    strategy: str = STRATEGIES[0]
    seed: int = 0
