"""The span model's part in training: what it may learn from, and what stands in for it before any gold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcore.learners.labeler import Model, digests
from mlcore.learners.layout import Mask, Rows
from mlcore.learners.progress import Progress, silent
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.model import SpanModel, train_span_model


def marked_rows(scheme: Scheme, records: Sequence[Record], allowed: Mask) -> Rows:
    """The training reports in which someone has looked for entities."""
    is_marked = np.array([record.spans is not None for record in records], dtype=bool)
    return np.flatnonzero(allowed & is_marked & bool(scheme.spans))


def with_span_model(
    model: Model, records: Sequence[Record], allowed: Mask, settings: RoundSettings, progress: Progress
) -> Model:
    scheme = model.scheme
    if not scheme.spans:
        return model
    # Gold may be older than the scheme, and hold types that it has dropped.
    gold = [
        replace(record, spans=tuple(it for it in record.spans or () if it.label in scheme.span_types))
        for record in (records[row] for row in marked_rows(scheme, records, allowed))
    ]
    unmarked = (records[row] for row in np.flatnonzero(allowed).tolist() if records[row].spans is None)
    pool = list(dict.fromkeys(record.text for record in unmarked))
    return replace(
        model,
        span_model=train_span_model(scheme, gold, pool, settings, progress),
        seen=np.union1d(model.seen, digests(record.text for record in gold)),
    )


def untaught_span_model(scheme: Scheme) -> SpanModel:
    """The rules, and the terminologies' own words."""
    return train_span_model(scheme, [], [], RoundSettings(), silent)


def label_share(scheme: Scheme, settings: RoundSettings) -> float:
    """Roughly, how much of the training time goes to the labels. For progress bars."""
    if not scheme.spans:
        return 1.0
    return 0.5 if scheme.labels and settings.learner != "bilstm-crf" else 0.05
