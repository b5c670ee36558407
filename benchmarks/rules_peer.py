"""medspaCy with the rules that it ships, behind the calls that the rules benchmark makes."""

from collections.abc import Mapping
from typing import Any

import medspacy
from loguru import logger
from medspacy.ner import TargetRule
from spacy.tokens import Span

from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Scheme, propagate

LANGUAGES = ("en", "fr")
_IGNORED_SECTIONS = (
    "reason_for_examination",
    "past_medical_history",
    "history_of_present_illness",
    "comparison",
)
_STRONGEST_LAST = (UNMENTIONED, ABSENT, UNCERTAIN, PRESENT)

# Its sentence splitter logs every token, which would slow it unfairly.
logger.remove()


class ContextPeer:
    def __init__(self, code: str) -> None:
        self._pipeline = medspacy.load(language_code=code)
        self._context = self._pipeline.get_pipe("medspacy_context")

    def state_at(self, text: str, start: int, end: int) -> str:
        document = self._pipeline(text, disable=["medspacy_context"])
        span = document.char_span(start, end, label="ANY", alignment_mode="expand")
        document.ents = [span]
        entity = self._context(document).ents[0]
        return ABSENT if entity._.is_negated else UNCERTAIN if entity._.is_uncertain else PRESENT


class LabelPeer:
    def __init__(self, scheme: Scheme, phrases: Mapping[str, str]) -> None:
        """medspaCy ships no terms, so it is given a label key for each phrase."""
        self._scheme = scheme
        self._pipeline = medspacy.load()
        self._pipeline.add_pipe("medspacy_sectionizer")
        rules = [TargetRule(phrase, key) for phrase, key in phrases.items()]
        self._pipeline.get_pipe("medspacy_target_matcher").add(rules)

    def label(self, text: str) -> dict[str, str]:
        stated = self._scheme.defaults()
        for entity in self._pipeline(text).ents:
            stated[entity.label_] = max(stated[entity.label_], _state(entity), key=_STRONGEST_LAST.index)
        return propagate(self._scheme, stated)


def _state(entity: Span) -> str:
    context: Any = entity._
    if context.is_family or context.is_hypothetical or context.section_category in _IGNORED_SECTIONS:
        return UNMENTIONED
    return ABSENT if context.is_negated else UNCERTAIN if context.is_uncertain else PRESENT
