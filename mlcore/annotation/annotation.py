"""Everything that one reader, file or voter says about a report, and its JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mlcore.annotation.findings import Finding, sorted_findings
from mlcore.annotation.relations import (
    Relation,
    relations_among,
    relations_from_json,
    relations_json,
    with_ids,
)
from mlcore.annotation.spans import Span, sorted_spans
from mlcore.text import Ranges

# The names of the two voters that every round has.
MODEL, RULES = "model", "rules"
# In place of the index of a state, where labels are arrays.
NOT_ASSESSED = -1
# In a vote. Unlike a choice that is left empty, it contradicts nobody.
ABSTAINS = -2
# In gold that is scored: its author looked, and the report gives none.
LEFT_EMPTY = -3


@dataclass(frozen=True, slots=True)
class Annotation:
    """A report's labels, findings, entities and relations."""

    # A missing key: that label was not assessed, or was left empty.
    labels: Mapping[str, str] = field(default_factory=dict)
    # None: nobody looked for entities. Empty: there are none.
    spans: tuple[Span, ...] | None = None
    # Keys that were asked and have no state in `labels`, such as a choice that is left empty.
    left_empty: frozenset[str] = frozenset()
    # None: nobody looked for findings. Empty: there are none.
    findings: tuple[Finding, ...] | None = None
    # By label key: the words that its author marked as showing the label. Marking them is optional.
    rationales: Mapping[str, Ranges] = field(default_factory=dict)
    # Between its spans. None: nobody looked for relations. Empty: there are none.
    relations: tuple[Relation, ...] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Annotation) and self._content() == other._content()

    def _content(self) -> tuple[object, ...]:
        # Spans are equal whatever their states, but annotations are not.
        states = self.spans and [span.state for span in self.spans]
        return (
            self.labels,
            self.spans,
            states,
            self.left_empty,
            self.findings,
            self.rationales,
            self.relations,
        )

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Undo `as_json`. Nothing is checked, so what users send needs `check_spans` too."""
        marked, findings, relations = fields.get("spans"), fields.get("findings"), fields.get("relations")
        spans = None if marked is None else tuple(map(Span.from_json, marked))
        return cls(
            fields["labels"],
            spans,
            frozenset(fields.get("left_empty", ())),
            None if findings is None else tuple(map(Finding.from_json, findings)),
            {key: tuple(map(tuple, ranges)) for key, ranges in fields.get("rationales", {}).items()},
            None if relations is None else relations_from_json(relations, spans or ()),
        )

    def as_json(self) -> dict[str, Any]:
        """As records, the database and backups hold it. A part that nobody looked for has no key."""
        fields: dict[str, Any] = {"labels": dict(self.labels)}
        if self.spans is not None:
            spans = sorted_spans(self.spans)
            fields["spans"] = [span.as_json() for span in spans]
            if self.relations is not None:
                fields |= {
                    "spans": with_ids(fields["spans"]),
                    "relations": relations_json(self.relations, spans),
                }
        if self.findings is not None:
            fields["findings"] = [finding.as_json() for finding in sorted_findings(self.findings)]
        if self.rationales:
            fields["rationales"] = {key: list(map(list, ranges)) for key, ranges in self.rationales.items()}
        if self.left_empty:
            fields["left_empty"] = sorted(self.left_empty)
        return fields

    @property
    def is_empty(self) -> bool:
        """Whether it answers nothing. To have found no entities is an answer."""
        return not (self.labels or self.left_empty) and self.spans is None and self.findings is None

    @property
    def answers(self) -> dict[str, str | None]:
        """Its labels, and None for each that was left empty."""
        return answers_of(self.labels, self.left_empty)

    def normalised(self) -> Self:
        """As it would come back from JSON, so that `==` ignores the order of entities and their repeats."""
        return replace(
            self,
            spans=self.spans and sorted_spans(self.spans),
            findings=self.findings and sorted_findings(self.findings),
            relations=self.relations and relations_among(self.relations, self.spans or ()),
        )

    def key_words(self, key: str, text: str) -> list[str]:
        """The words of a label's rationales."""
        return [text[start:end] for start, end in self.rationales.get(key, ())]

    def with_labels(self, labels: Mapping[str, str]) -> Self:
        """The same, but for its labels."""
        return replace(self, labels=labels)

    def completed_by(self, earlier: "Annotation") -> Self:
        """With the earlier one's entities, their states or their relations, where its author gave none."""
        if self.spans is None or earlier.spans is None:
            return (
                self
                if earlier.spans is None
                else replace(self, spans=earlier.spans, relations=earlier.relations)
            )
        states = {span.mention: span.state for span in earlier.spans}
        spans = tuple(span.in_state(span.state or states.get(span.mention, "")) for span in self.spans)
        kept = earlier.relations and relations_among(earlier.relations, spans)
        return replace(self, spans=spans, relations=kept if self.relations is None else self.relations)


def answers_of(labels: Mapping[str, str] | None, left_empty: Iterable[str] | None) -> dict[str, str | None]:
    """`Annotation.answers`, from the two fields as they are stored."""
    return {**dict.fromkeys(left_empty or ()), **(labels or {})}
