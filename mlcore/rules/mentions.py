"""What the rules find in a report, and in one of its sentences. Ranges count code points, end excluded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from mlcore.annotation import Annotation, Finding
from mlcore.text import Range

# Stands for an option where a sentence says "the other side".
OTHER_SIDE = ""


# Not frozen, which would make each one several times as slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Mention:
    """Words that name a label, and what their sentence says of them."""

    label: str
    # present, absent or uncertain; for a choice, the option.
    state: str
    range: Range
    sentence: Range
    # The words that negated or hedged it.
    cue: Range | None = None
    historical: bool = False
    # left, right or both.
    side: str | None = None


class StatedValue(NamedTuple):
    """Words that give a value, whether or not the rules gave it to anything. A model may."""

    # A detail, or a number label.
    key: str
    # An option, or the axes of a size, or one number. Numbers are in the key's unit.
    value: str | tuple[float, ...]
    range: Range
    sentence: Range


@dataclass(frozen=True, slots=True)
class RuleResult:
    """A report's labels by the rules, with the mentions behind them."""

    # After propagation. A choice with no value is left out.
    labels: dict[str, str]
    mentions: tuple[Mention, ...]
    # The sentences that count: those outside ignored sections and not left out by the scheme.
    sentences: tuple[Range, ...]
    # They agree with the labels. None: the scheme has no details.
    findings: tuple[Finding, ...] | None = None
    # Only a model needs the values, so they are read when it asks.
    read_values: Callable[[], tuple[StatedValue, ...]] = field(default=tuple, compare=False, repr=False)

    @property
    def values(self) -> tuple[StatedValue, ...]:
        """In the order of the text. A measurement is there once for each key that it could be a value of."""
        return self.read_values()

    @property
    def annotation(self) -> Annotation:
        return Annotation(self.labels, findings=self.findings)

    @property
    def evidence(self) -> dict[str, list[Range]]:
        evidence: dict[str, list[Range]] = {}
        for mention in self.mentions:
            evidence.setdefault(mention.label, []).append(mention.range)
        return evidence


class ParsedOption(NamedTuple):
    choice: str
    option: str
    range: Range
    # It stands in a later clause than the mention, so it may well describe something else.
    is_remote: bool = False


@dataclass(slots=True)
class ParsedMention:
    label: str
    state: str
    range: Range
    cue: Range | None
    historical: bool
    side: str | None
    options: tuple[ParsedOption, ...]


@dataclass(slots=True)
class ParsedSentence:
    """Shared by the reports that have this sentence, so never changed. It is not frozen, for speed."""

    findings: tuple[ParsedMention, ...] = ()
    # Every option that the sentence affirms, whether or not it goes with a finding.
    options: tuple[ParsedOption, ...] = ()
    # Those that go with one of a choice's fallback terms.
    fallback_options: tuple[ParsedOption, ...] = ()
    # The labels for which it opens with the heading of another organ: "Thyroid gland:".
    elsewhere: frozenset[str] = frozenset()
