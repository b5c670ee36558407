"""Train or load a tagger by its learner's name. Torch is loaded only then."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlcore.errors import Refusal
from mlcore.learners.progress import Progress, silent
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.taggers.interface import Tagger


def train_tagger(
    scheme: Scheme,
    gold: Sequence[Record],
    pool: Sequence[str],
    settings: RoundSettings,
    progress: Progress = silent,
) -> Tagger:
    """Learn from the records whose spans were read. `pool` holds the unlabelled reports."""
    read = [
        replace(record, spans=tuple(span for span in record.spans if span.label in scheme.span_types))
        for record in gold
        if record.spans is not None
    ]
    if settings.learner == "transformer":
        from mlcore.spans.taggers.transformer.training import train_transformer

        return train_transformer(scheme, read, pool, settings, progress)
    if settings.learner == "bilstm-crf":
        from mlcore.spans.taggers.bilstm.training import train_bilstm

        return train_bilstm(scheme, read, pool, settings, progress)
    raise _no_tagger(settings.learner)


def load_tagger(kind: str, folder: Path, scheme: Scheme) -> Tagger:
    if kind == "transformer":
        from mlcore.spans.taggers.transformer.tagger import TransformerTagger

        return TransformerTagger.load(folder, scheme)
    if kind == "bilstm-crf":
        from mlcore.spans.taggers.bilstm.tagger import BilstmTagger

        return BilstmTagger.load(folder, scheme)
    raise _no_tagger(kind)


def _no_tagger(learner: str) -> Refusal:
    return Refusal(f"The learner '{learner}' has no tagger. Use transformer or bilstm-crf.")
