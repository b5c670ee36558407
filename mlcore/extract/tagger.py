"""What every neural tagger offers, and each one's options. Torch is loaded only to train or load one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from mlcore.annotation import Span
from mlcore.errors import Refusal
from mlcore.progress import Progress, silent
from mlcore.records import Record
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Tagged:
    # Each span found, without a code, and its probability.
    spans: dict[Span, float]
    # How unsure the tagger is about this text, from 0 to 1.
    doubt: float
    # The same for the spans that it weighed and did not give.
    passed_over: dict[Span, float]


class Tagger(Protocol):
    # The learner's name.
    kind: ClassVar[str]

    def tag(self, texts: Sequence[str], progress: Progress = silent) -> list[Tagged]: ...

    def save(self, folder: Path) -> None:
        """Write JSON and safetensors files into an empty folder."""


class TaggerConfig(Protocol):
    def train(
        self, scheme: Scheme, gold: Sequence[Record], pool: Sequence[str], progress: Progress = silent
    ) -> Tagger:
        """`gold` has spans of the scheme's types alone. `pool` holds the texts that nobody has marked."""


@dataclass(frozen=True)
class TransformerTaggerConfig:
    encoder: str = ""
    adapt: bool = False
    focal_loss: bool = False
    # A first pass over whole documents.
    whole_documents: bool = False
    # Of an Optuna search.
    trials: int = 0
    seed: int = 0

    def train(
        self, scheme: Scheme, gold: Sequence[Record], pool: Sequence[str], progress: Progress = silent
    ) -> Tagger:
        from mlcore.extract.transformer.training import train_transformer

        return train_transformer(scheme, gold, pool, self, progress)


@dataclass(frozen=True)
class BilstmConfig:
    # Each a path: word vectors, and records with negation cues to learn first.
    vectors: str = ""
    transfer: str = ""
    seed: int = 0

    def train(
        self, scheme: Scheme, gold: Sequence[Record], pool: Sequence[str], progress: Progress = silent
    ) -> Tagger:
        from mlcore.extract.bilstm.training import train_bilstm

        return train_bilstm(scheme, gold, pool, self, progress)


def load_tagger(kind: str, folder: Path, scheme: Scheme) -> Tagger:
    if kind == "transformer":
        from mlcore.extract.transformer.tagger import TransformerTagger

        return TransformerTagger.load(folder, scheme)
    if kind == "bilstm-crf":
        from mlcore.extract.bilstm.tagger import BilstmTagger

        return BilstmTagger.load(folder, scheme)
    raise Refusal(f"The learner '{kind}' has no tagger. Use transformer or bilstm-crf.")
