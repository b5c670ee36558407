"""A model of entities: the rules, the gazetteer, and with gold and torch a tagger and a bi-encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mlcore.learners.progress import Progress, silent
from mlcore.loop.settings import RoundSettings
from mlcore.records import Record, Span
from mlcore.scheme import Scheme
from mlcore.spans import merging
from mlcore.spans.entities import Entity
from mlcore.spans.gazetteer import Gazetteer, learn_gazetteer, load_gazetteer, save_gazetteer
from mlcore.spans.gazetteer.finder import LIKELY
from mlcore.spans.rules import SpanRules

__all__ = ["Annotation", "SpanModel", "load_gazetteer", "load_span_model", "train_span_model"]

_CANDIDATES_KEPT = 5


@dataclass(frozen=True)
class Annotation:
    entities: list[Entity]
    # Both run from 0 to 1. The disagreement is between the tagger and the gazetteer.
    doubt: float
    disagreement: float


@dataclass(frozen=True)
class SpanModel:
    scheme: Scheme
    gazetteer: Gazetteer

    def annotate(self, texts: Sequence[str], progress: Progress = silent) -> list[Annotation]:
        annotations = []
        for number, text in enumerate(texts):
            if number % 500 == 0:
                progress("Finding entities", number / len(texts))
            ruled = [entity.span for entity in self._rules.find(text)]
            weighed = self.gazetteer.finder.weigh(text, ruled)
            spans = sorted(span for span, share in weighed.items() if share >= LIKELY)
            entities = []
            for span, state in zip(spans, self._rules.states(text, spans), strict=True):
                link = self.gazetteer.link(span.label, span.words(text))
                probability = None if span in ruled else weighed[span]
                entities += [
                    Entity(replace(span, code=code), state, probability, link.candidates[:_CANDIDATES_KEPT])
                    for code in sorted(link.codes) or [""]
                ]
            doubt = merging.doubt(weighed)
            annotations.append(Annotation(entities, doubt, 0))
        return annotations

    def rank(self, text: str, spans: Sequence[Span]) -> list[list[str]]:
        """Codes for each of the given mentions, likeliest first."""
        return [list(self.gazetteer.link(span.label, span.words(text)).candidates) for span in spans]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_gazetteer(self.gazetteer, folder)

    @cached_property
    def _rules(self) -> SpanRules:
        return SpanRules(self.scheme)


def train_span_model(
    scheme: Scheme,
    gold: Sequence[Record],
    pool: Sequence[str],
    settings: RoundSettings,
    progress: Progress = silent,
) -> SpanModel:
    progress("Learning the gazetteer", 0)
    read = [record for record in gold if record.spans is not None]
    return SpanModel(scheme, learn_gazetteer(scheme, read, SpanRules(scheme)))


def load_span_model(folder: Path, scheme: Scheme) -> SpanModel:
    return SpanModel(scheme, load_gazetteer(folder, scheme))
