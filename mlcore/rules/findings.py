"""What the rules find in one sentence. Ranges count from the sentence's start."""

from typing import NamedTuple

from mlcore.text.tokens import Range

# Stands for an option where a sentence says "the other side".
OTHER_SIDE = ""


class ParsedOption(NamedTuple):
    choice: str
    option: str
    range: Range
    # It stands in a later clause than the mention, so it may well describe something else.
    is_remote: bool = False


class ParsedMention(NamedTuple):
    label: str
    state: str
    range: Range
    cue: Range | None
    historical: bool
    side: str | None
    options: tuple[ParsedOption, ...]


class ParsedSentence(NamedTuple):
    findings: tuple[ParsedMention, ...] = ()
    # Every option that the sentence affirms, whether or not it goes with a finding.
    options: tuple[ParsedOption, ...] = ()
    # Those that go with one of a choice's fallback terms.
    fallback_options: tuple[ParsedOption, ...] = ()
