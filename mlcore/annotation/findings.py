"""Findings: the single things behind a label, such as each of three nodules, with their details."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Self

from mlcore.scheme import AXES, PRESENT, SIZE, UNCERTAIN, Label, Scheme, Value, propagate
from mlcore.text import Range, Ranges

# A finding's label, state and details, which can be counted and compared.
Content = tuple[str, str, tuple[tuple[str, Value], ...]]


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing in a report. Where the report tells it twice, it has two ranges."""

    label: str
    # present or uncertain.
    state: str = PRESENT
    # The words that name it, in order. Imported gold may have none.
    ranges: Ranges = ()
    # A detail that the report does not give has no key.
    details: Mapping[str, Value] = field(default_factory=dict)
    # The details that its author was asked for. None: all that its label has.
    asked: frozenset[str] | None = None
    # By detail: the words that give it.
    evidence: Mapping[str, Ranges] = field(default_factory=dict, compare=False)
    # By detail: how sure a model is of the value, or that there is none.
    probabilities: Mapping[str, float] = field(default_factory=dict, compare=False)

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Undo `as_json`. Nothing is checked: what users send goes through `read_findings`."""
        details, asked = fields["details"], fields.get("asked")
        return cls(
            fields["label"],
            fields["state"],
            _ranges(fields["ranges"]),
            details | {AXES: tuple(details[AXES])} if AXES in details else details,
            None if asked is None else frozenset(asked),
            {key: _ranges(ranges) for key, ranges in fields.get("evidence", {}).items()},
            fields.get("probabilities", {}),
        )

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "label": self.label,
            "state": self.state,
            "ranges": list(map(list, self.ranges)),
            "details": {key: list(it) if isinstance(it, tuple) else it for key, it in self.details.items()},
        }
        if self.asked is not None:
            fields["asked"] = sorted(self.asked)
        if self.evidence:
            fields["evidence"] = {key: list(map(list, ranges)) for key, ranges in self.evidence.items()}
        if self.probabilities:
            fields["probabilities"] = {key: round(it, 4) for key, it in self.probabilities.items()}
        return fields

    @property
    def content(self) -> Content:
        """What it says, wherever its words are. The order of axes does not count, nor a single axis."""
        details = dict(self.details)
        if isinstance(axes := details.pop(AXES, None), tuple) and len(axes) > 1:
            details[AXES] = tuple(sorted(axes))
        return self.label, self.state, tuple(sorted(details.items()))

    def described(self, scheme: Scheme) -> str:
        """For people, as in "uncertain, right, size 9 × 6 mm"."""
        parts = [] if self.state == PRESENT else [self.state]
        for detail in (scheme.detail_types[key] for key in scheme.by_key[self.label].details):
            if shown := detail.shown(self.details):
                parts.append(f"{detail.title.lower()} {shown}" if detail.is_number else shown)
        return ", ".join(parts) or "no details"

    def was_asked(self, detail: str) -> bool:
        return self.asked is None or detail in self.asked

    def moved(self, move: Callable[[Ranges], Ranges]) -> Self:
        """As it stands in an edited text."""
        evidence = {key: there for key, ranges in self.evidence.items() if (there := move(ranges))}
        return replace(self, ranges=move(self.ranges), evidence=evidence)

    def asking(self, asked: frozenset[str] | None) -> Self:
        """`replace`, which is too slow for each finding of an archive."""
        if asked == self.asked:
            return self
        return type(self)(
            self.label, self.state, self.ranges, self.details, asked, self.evidence, self.probabilities
        )

    def only(self, details: Iterable[str]) -> Self:
        """With no details but these."""
        kept = {*details}
        kept |= {AXES} if SIZE in kept else set()
        if kept.issuperset([*self.details, *self.evidence, *self.probabilities]):
            return self
        return replace(
            self,
            details={key: it for key, it in self.details.items() if key in kept},
            evidence={key: it for key, it in self.evidence.items() if key in kept},
            probabilities={key: it for key, it in self.probabilities.items() if key in kept},
        )


def _ranges(pairs: Iterable[Sequence[int]]) -> Ranges:
    return tuple([(start, end) for start, end in pairs])


def sorted_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """In the order of the text, and then those without words. Equal ones stay: they may be two nodules."""
    return tuple(sorted(findings, key=lambda it: (not it.ranges, it.ranges[:1])))


def under(scheme: Scheme, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """As a later scheme sees them: without the labels and details that it has dropped."""
    return tuple(
        it.only(label.details).asking(None if it.asked is None else short_of_all(label, it.asked))
        for it in findings
        if (label := scheme.detailed.get(it.label))
    )


def with_asked(findings: Iterable[Finding], seen: Scheme) -> tuple[Finding, ...]:
    """Each with the details that its author was asked for, so that they no longer depend on that scheme."""
    asked = {key: label.details for key, label in seen.detailed.items()}
    return tuple(
        it if it.asked is not None else it.asking(frozenset(asked.get(it.label, ()))) for it in findings
    )


def carried_over(
    scheme: Scheme, labels: Mapping[str, str], findings: Iterable[Finding], seen: Scheme
) -> tuple[Finding, ...]:
    """Findings whose author saw the scheme `seen`, made to agree with propagated labels under `scheme`.

    Each tells if it was not asked for some of today's details. What the scheme has dropped stays.
    """
    carried = []
    for finding in agreeing(scheme, labels, with_asked(findings, seen)):
        label = scheme.detailed.get(finding.label)
        asked = short_of_all(label, finding.asked or frozenset()) if label else None
        carried.append(finding.asking(asked))
    return tuple(carried)


def short_of_all(label: Label, asked: frozenset[str]) -> frozenset[str] | None:
    """A finding's `asked`."""
    return None if asked.issuperset(label.details) else asked.intersection(label.details)


def implied_labels(findings: Iterable[Finding]) -> dict[str, str]:
    """The state that its findings give each label."""
    labels: dict[str, str] = {}
    for finding in findings:
        if labels.get(finding.label) != PRESENT:
            labels[finding.label] = finding.state
    return labels


def agreeing(scheme: Scheme, labels: Mapping[str, str], findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Make findings agree with propagated labels, which have the last word.

    A label that is present or uncertain has a finding in that state, its own or one of a label under it.
    One that is added for that has no words and no details. Other labels have none.
    """
    kept = [it for it in findings if it.label not in scheme.detailed or _is_asserted(labels, it.label)]
    for label in reversed(scheme.tree):
        if not (label.details and _is_asserted(labels, label.key)):
            continue
        state = labels[label.key]
        if {it.state for it in kept if it.label == label.key} == {state}:
            continue
        known = implied_labels(it for it in kept if it.label in scheme.by_key)
        is_explained = known.get(label.key) == state or propagate(scheme, known).get(label.key) == state
        if not is_explained and label.key not in known:
            kept.append(Finding(label.key, state))
        elif not is_explained or state == UNCERTAIN or UNCERTAIN not in label.states:
            kept = [replace(it, state=state) if it.label == label.key else it for it in kept]
    return sorted_findings(kept)


def _is_asserted(labels: Mapping[str, str], key: str) -> bool:
    return labels.get(key) in (PRESENT, UNCERTAIN)


def paired(
    first: Sequence[Finding], second: Sequence[Finding]
) -> list[tuple[Finding | None, Finding | None]]:
    """Match two authors' findings, each at most once. None stands beside one that is left over.

    Only findings of one label match: first those with words in common, then those most alike in details.
    """
    candidates = sorted(
        (-_overlap(one.ranges, other.ranges), -_likeness(one, other), here, there)
        for (here, one), (there, other) in product(enumerate(first), enumerate(second))
        if one.label == other.label
    )
    partners: dict[int, int] = {}
    for _, _, here, there in candidates:
        if here not in partners and there not in partners.values():
            partners[here] = there
    pairs: list[tuple[Finding | None, Finding | None]] = [
        (one, second[partners[at]] if at in partners else None) for at, one in enumerate(first)
    ]
    return pairs + [(None, other) for at, other in enumerate(second) if at not in partners.values()]


def aligned(authors: Sequence[Sequence[Finding]]) -> list[list[Finding | None]]:
    """`paired` for any number of authors: each thing that one of them found, with everyone's version."""
    things: list[list[Finding | None]] = []
    for number, own in enumerate(authors):
        pairs = paired([next(filter(None, versions)) for versions in things], own)
        things += [[None] * number for _ in pairs[len(things) :]]
        for versions, (_, version) in zip(things, pairs, strict=True):
            versions.append(version)
    return things


def _overlap(first: Ranges, second: Ranges) -> bool:
    return any(one[0] < other[1] and other[0] < one[1] for one, other in product(first, second))


def _likeness(one: Finding, other: Finding) -> float:
    """A size tells findings apart better than a side does, and a clash counts against."""
    shared = (one.details.keys() & other.details.keys()) - {AXES}
    same = [key for key in shared if one.details[key] == other.details[key]]
    worth = sum(1 if isinstance(one.details[key], str) else 2 for key in same)
    return worth - (len(shared) - len(same)) / 2 + (one.content == other.content) / 4


def joined_ranges(ranges: Iterable[Range]) -> Ranges:
    """In order, with those that overlap made one."""
    joined: list[Range] = []
    for start, end in sorted(ranges):
        if joined and start < joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return tuple(joined)
