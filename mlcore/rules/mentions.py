"""What the rule labeler found in one report. Ranges count code points, end excluded."""

from dataclasses import dataclass

Range = tuple[int, int]


# Not frozen, which would make each one several times as slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Mention:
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


@dataclass(frozen=True, slots=True)
class RuleResult:
    # After propagation. A choice with no value is left out.
    labels: dict[str, str]
    mentions: tuple[Mention, ...]
    # The sentences that count: those outside ignored sections and not left out by the scheme.
    sentences: tuple[Range, ...]

    @property
    def evidence(self) -> dict[str, list[Range]]:
        evidence: dict[str, list[Range]] = {}
        for mention in self.mentions:
            evidence.setdefault(mention.label, []).append(mention.range)
        return evidence
