"""What every tagger offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from mlcore.annotation import Span
from mlcore.progress import Progress, silent


@dataclass(frozen=True)
class Tagged:
    # Each span found, without a code, and its probability.
    spans: dict[Span, float]
    # How unsure the tagger is about this text, from 0 to 1.
    doubt: float


class Tagger(Protocol):
    # The learner's name.
    kind: ClassVar[str]

    def tag(self, texts: Sequence[str], progress: Progress = silent) -> list[Tagged]: ...

    def save(self, folder: Path) -> None:
        """Write JSON and safetensors files into an empty folder."""
