"""Answers a choice from the options that go with its parent's mentions."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mlcore.rules.cues import SIDES, cue_matcher
from mlcore.rules.mentions import OTHER_SIDE, Mention, ParsedMention, ParsedOption, ParsedSentence
from mlcore.scheme import ABSENT, Label, Scheme
from mlcore.text import TOKEN, Language, Range, language

_LONGEST_TITLE = 40

Read = tuple[Range, ParsedSentence]
# An option and its sentence.
_Found = tuple[Range, ParsedOption]


class Chooser:
    def __init__(self, choice: Label, scheme: Scheme) -> None:
        self.key = choice.key
        self.parent = choice.parent
        self._language = language(scheme.language)
        self._organs = self._language.plain_set(self._language.paired_organs)
        self._owners = {
            label.key
            for label in scheme.labels
            if choice.parent in [owner.key for owner in (label, *scheme.ancestors(label.key))]
        }
        self._option_for = _options_by_side(choice, self._language)

    def choose(self, text: str, read: Sequence[Read]) -> tuple[str | None, list[Mention]]:
        """The option, if any, and the mentions that gave it."""
        if self.parent is None:
            found = [each for sentence, reading in read for each in self._own(sentence, reading.options)]
        else:
            found = self._with_mentions(text, read)
            found = [each for each in found if not each[1].is_remote] or found
            if all(option.option == OTHER_SIDE for _, option in found):
                lent = self._with_fallback(read)
                # "Cancer on the left; surgery on the other side" takes only the opposite of what is lent.
                return self._decide(self._mentions(found or lent, lent))
        return self._decide(self._mentions(found, found))

    def _decide(self, mentions: list[Mention]) -> tuple[str | None, list[Mention]]:
        votes = Counter(mention.state for mention in mentions)
        left, right, both = (self._option_for.get(side) for side in ("left", "right", "both"))
        if both and (both in votes or (left in votes and right in votes)):
            return both, mentions
        return max(votes, key=votes.__getitem__, default=None), mentions

    def _with_mentions(self, text: str, read: Sequence[Read]) -> list[_Found]:
        """Options in a mention's own sentence, or else in a title such as "LEFT BREAST" above it."""
        found: list[_Found] = []
        title: list[_Found] = []
        for sentence, reading in read:
            if title and _leaves_title(text, title[0][0], sentence):
                title = []
            if first := self._own(sentence, reading.options)[:1]:
                title = first if self._is_title(text, *first[0]) else title
            for finding in self._affirmed(reading.findings):
                own = self._own(sentence, finding.options)
                found += title if title and all(option.is_remote for _, option in own) else own
        return found

    def _with_fallback(self, read: Sequence[Read]) -> list[_Found]:
        """The options of the fallback term that is nearest to the parent's first mention."""
        first = next((n for n, (_, reading) in enumerate(read) if self._affirmed(reading.findings)), 0)
        for number in sorted(range(len(read)), key=lambda n: abs(n - first)):
            sentence, reading = read[number]
            if found := self._own(sentence, reading.fallback_options):
                return found
        return []

    def _affirmed(self, findings: Iterable[ParsedMention]) -> list[ParsedMention]:
        return [each for each in findings if each.label in self._owners and each.state != ABSENT]

    def _own(self, sentence: Range, options: Iterable[ParsedOption]) -> list[_Found]:
        return [
            (sentence, each)
            for each in options
            if each.choice == self.key and (self._option_for or each.option != OTHER_SIDE)
        ]

    def _is_title(self, text: str, sentence: Range, option: ParsedOption) -> bool:
        """Whether the sentence, up to any colon, only names the option and an organ."""
        start, end = sentence
        head = text[start : min(end, start + _LONGEST_TITLE + 1)].partition(":")[0]
        others = TOKEN.findall(f"{head[: option.range[0]]} {head[option.range[1] :]}")
        return option.range[1] <= len(head) <= _LONGEST_TITLE and all(
            self._language.plain(word) in self._organs or self._language.is_connector(word) for word in others
        )

    def _mentions(self, found: list[_Found], context: list[_Found]) -> list[Mention]:
        left, right = self._option_for.get("left"), self._option_for.get("right")
        named = next((option.option for _, option in context if option.option != OTHER_SIDE), None)
        opposite = {left: right, right: left}.get(named) if named else None
        mentions = (
            Mention(self.key, state, (sentence[0] + start, sentence[0] + end), sentence)
            for sentence, (_, option, (start, end), _) in found
            if (state := opposite if option == OTHER_SIDE else option)
        )
        return list(dict.fromkeys(mentions))


def _options_by_side(choice: Label, language: Language) -> dict[str, str]:
    """Which options mean left, right and both, going by their names or else by their terms."""
    sides: dict[str, str] = {}
    for option, terms in choice.options.items():
        cues = cue_matcher(language).find_longest(TOKEN.findall(" , ".join([option, *terms])))
        name = "both" if option.lower().startswith("bilat") else option.lower()
        meanings = [name, *(role for _, _, roles in cues for role in sorted(roles))]
        if side := next((meaning for meaning in meanings if meaning in SIDES), None):
            sides.setdefault(side, option)
    return sides


def _leaves_title(text: str, title: Range, sentence: Range) -> bool:
    """A title holds until a blank line or, if its text starts on its own line, until the next field."""
    before = text[max(title[1], sentence[0] - _LONGEST_TITLE) : sentence[0]]
    if ":" in text[title[0] : title[1] - 1] and "\n" not in text[title[0] : title[1]]:
        line = before.rpartition("\n")[2] + text[sentence[0] : min(sentence[1], sentence[0] + _LONGEST_TITLE)]
        if "\n" in before and ":" in line:
            return True
    return "\n\n" in before and sentence[0] - title[1] > len(before)
