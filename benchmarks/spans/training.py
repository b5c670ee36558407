"""Trains a span model as a round does, with its time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from benchmarks.learning.openi import load
from mlcore.extract.model import SpanModel, train_span_model
from mlcore.extract.tagger import load_tagger
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record
from mlcore.scheme import Scheme


def trained(
    scheme: Scheme, gold: Sequence[Record], pool: Sequence[str], settings: RoundSettings, kept: Path | None
) -> SpanModel:
    """Without a bi-encoder. A neural tagger is slow to train, so a folder may keep it for the next run."""
    config = settings.model(scheme).tagger
    if config and kept and kept.exists():
        return replace(train_span_model(scheme, gold), tagger=load_tagger(settings.learner, kept, scheme))
    with timed(f"Training on {len(gold)} reports"):
        model = train_span_model(scheme, gold, pool, config)
    if model.tagger and kept:
        model.tagger.save(kept)
    return model


@contextmanager
def timed(work: str) -> Iterator[None]:
    wall, processor = time.perf_counter(), time.process_time()
    yield
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{work}: {wall:.1f} s, with {processor:.1f} s of processor time; {load()}", flush=True)
