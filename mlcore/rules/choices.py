"""Answers a choice from the options that go with its parent's mentions."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mlcore.rules.cues import SIDES, cue_matcher
from mlcore.rules.mentions import Mention
from mlcore.rules.reading import OTHER_SIDE, Finding, Option, Reading
from mlcore.scheme.labels import ABSENT, Label, Scheme
from mlcore.text.languages import language
from mlcore.text.tokens import TOKEN, Range

# How many sentences away an option may stand, when none stands beside a mention.
_SENTENCES_BACK, _SENTENCES_ON = 3, 2
_LONGEST_TITLE = 3

Read = tuple[Range, Reading]


class Chooser:
    def __init__(self, choice: Label, scheme: Scheme) -> None:
        self.key = choice.key
        self._has_parent = choice.parent is not None
        self._owners = {
            label.key
            for label in scheme.labels
            if choice.parent in [owner.key for owner in (label, *scheme.ancestors(label.key))]
        }
        self._option_for = _options_by_side(choice, scheme.language)

    def choose(self, text: str, read: Sequence[Read]) -> tuple[str | None, list[Mention]]:
        """The option, if any, and the mentions that gave it."""
        found = self._beside_mentions(text, read) if self._has_parent else []
        if all(option.option == OTHER_SIDE for _, option in found):
            found += self._near_mentions(text, read) if self._has_parent else self._anywhere(read)
        mentions = self._mentions(found)
        votes = Counter(mention.state for mention in mentions)
        left, right, both = (self._option_for.get(side) for side in ("left", "right", "both"))
        if both and (both in votes or (left in votes and right in votes)):
            return both, mentions
        return max(votes, key=votes.__getitem__, default=None), mentions

    def _beside_mentions(self, text: str, read: Sequence[Read]) -> list[tuple[Range, Option]]:
        """Options in a mention's own sentence, or else in a title such as "LEFT BREAST" above it."""
        found: list[tuple[Range, Option]] = []
        title: list[tuple[Range, Option]] = []
        for sentence, reading in read:
            if title and _leaves_title(text, title[0][0], sentence):
                title = []
            if options := self._own(reading.options):
                title = [(sentence, options[0])] if _is_title(text, sentence, options[0]) else []
            for finding in self._affirmed(reading):
                found += [(sentence, option) for option in self._own(finding.options)] or title
        return found

    def _near_mentions(self, text: str, read: Sequence[Read]) -> list[tuple[Range, Option]]:
        """The option of a field such as "Side: left" just after a mention, or of a sentence just before."""
        for number, (_, reading) in enumerate(read):
            if not any(self._affirmed(reading)):
                continue
            earlier = read[max(number - _SENTENCES_BACK, 0) : number][::-1]
            fields = [near for near in read[number + 1 : number + 2 + _SENTENCES_ON] if _is_field(text, near)]
            for sentence, near in (*fields, *earlier):
                options = self._own(near.options)
                if len({option.option for option in options}) == 1:
                    return [(sentence, options[0])]
        return []

    def _anywhere(self, read: Sequence[Read]) -> list[tuple[Range, Option]]:
        return [(sentence, option) for sentence, reading in read for option in self._own(reading.options)]

    def _affirmed(self, reading: Reading) -> Iterator[Finding]:
        return (each for each in reading.findings if each.label in self._owners and each.state != ABSENT)

    def _own(self, options: Sequence[Option]) -> list[Option]:
        lateral = bool(self._option_for)
        return [each for each in options if each.choice == self.key and (lateral or each.option != OTHER_SIDE)]

    def _mentions(self, found: list[tuple[Range, Option]]) -> list[Mention]:
        left, right = self._option_for.get("left"), self._option_for.get("right")
        named = next((option.option for _, option in found if option.option != OTHER_SIDE), None)
        opposite = {left: right, right: left}.get(named) if named else None
        mentions = (
            Mention(self.key, state, (sentence[0] + start, sentence[0] + end), sentence)
            for sentence, (_, option, (start, end)) in found
            if (state := opposite if option == OTHER_SIDE else option)
        )
        return list(dict.fromkeys(mentions))


def _options_by_side(choice: Label, code: str) -> dict[str, str]:
    """Which options mean left, right and both, going by their names or else by their terms."""
    matcher = cue_matcher(language(code))
    sides: dict[str, str] = {}
    for option, terms in choice.options.items():
        words = TOKEN.findall(" , ".join([option, *terms]))
        roles = [role for _, _, roles in matcher.find_longest(words) for role in sorted(roles)]
        name = "both" if option.lower().startswith("bilat") else option.lower()
        if side := next((role for role in [name, *roles] if role in SIDES), None):
            sides.setdefault(side, option)
    return sides


def _is_title(text: str, sentence: Range, option: Option) -> bool:
    """A few words that end with the option or start with it, then a colon or the end of the line."""
    start, end = sentence
    head, colon, _ = text[start : min(end, start + 60)].partition(":")
    is_short = len(head.split()) <= _LONGEST_TITLE and option.range[1] <= len(head)
    return is_short and (bool(colon) or (text[end - 1].isalpha() and text[end : end + 1] == "\n"))


def _leaves_title(text: str, title: Range, sentence: Range) -> bool:
    """A title holds until a blank line, or until the next line that names a field."""
    before = text[max(title[1], sentence[0] - 40) : sentence[0]]
    line = before.rpartition("\n")[2] + text[sentence[0] : min(sentence[1], sentence[0] + 40)]
    is_inline = ":" in text[title[0] : title[1] - 1] and "\n" not in text[title[0] : title[1]]
    if is_inline:
        return "\n" in before and ":" in line
    return "\n\n" in before and sentence[0] - title[1] > len("\n\n")


def _is_field(text: str, near: Read) -> bool:
    """A sentence such as "Side: left", whose whole value is an option."""
    (start, end), reading = near
    name, colon, value = text[start:end].partition(":")
    in_value = any(option.range[0] > len(name) for option in reading.options)
    return bool(colon) and in_value and len(name.split()) <= 2 and len(value.split()) <= 2
