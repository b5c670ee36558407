"""Answers a choice from the options that go with its parent's mentions, or from its scale's categories."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from mlcore.rules.cues import SIDES, cue_matcher
from mlcore.rules.layout import Tokens
from mlcore.rules.matcher import Matcher
from mlcore.rules.mentions import OTHER_SIDE, Mention, ParsedMention, ParsedOption, ParsedSentence
from mlcore.rules.ratings import Judge, Rating, Standing
from mlcore.rules.scales import Scale
from mlcore.scheme import ABSENT, Label, Scheme
from mlcore.text import TOKEN, Language, Range, language

_LONGEST_TITLE = 40
_LONGEST_CLAUSE = 80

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
        self._option_for = {} if choice.ordered else _options_by_side(choice, self._language)
        self._ranks = {option: rank for rank, option in enumerate(choice.options)} if choice.ordered else {}
        self._scale = Scale(choice, self._language)
        self._judge = Judge(self._scale, self._language)
        # A bare "mild" is an option only beside what it grades.
        self._needs_name = choice.ordered and choice.parent is None and not any(choice.options.values())
        self._exceptions = Matcher([(term, "") for term in choice.exceptions], self._language, inflect=True)

    def choose(self, text: str, read: Sequence[Read]) -> tuple[str | None, list[Mention]]:
        """The option, if any, and the mentions that gave it."""
        if self.parent is None:
            found = [each for sentence, reading in read for each in self._own(sentence, reading.options)]
        else:
            found = self._with_mentions(text, read)
            found = [each for each in found if not each[1].is_remote] or found
        if self._ranks:
            return self._highest(text, read, self._mentions(found, found))
        if self._scale.has_codes and (self.parent is None or not found):
            categories, terms = self._ratings(text, read, self._mentions(found, found))
            if stated := [it for it in categories + terms if it.option and it.standing > Standing.DENIED]:
                return self._decide(self._as_mentions(stated))
            found = []
        if self.parent and all(option.option == OTHER_SIDE for _, option in found):
            lent = self._with_fallback(read)
            # "Cancer on the left; surgery on the other side" takes only the opposite of what is lent.
            return self._decide(self._mentions(found or lent, lent))
        return self._decide(self._mentions(found, found))

    def _highest(
        self, text: str, read: Sequence[Read], named: list[Mention]
    ) -> tuple[str | None, list[Mention]]:
        """Of the values that hold now. A category outweighs a wording such as "probably benign"."""
        categories, terms = (
            [it for it in ratings if it.standing > Standing.PAST]
            for ratings in self._ratings(text, read, named)
        )
        ratings = self._judge.corrected(text, [sentence for sentence, _ in read], categories or terms)
        best = max((it.standing for it in ratings), default=None)
        mentions = self._as_mentions([it for it in ratings if it.standing == best])
        highest = max((it.state for it in mentions), key=self._ranks.__getitem__, default=None)
        return highest, [it for it in mentions if it.state == highest]

    def _ratings(
        self, text: str, read: Sequence[Read], named: list[Mention]
    ) -> tuple[list[Rating], list[Rating]]:
        """The scale's categories, and the other terms of options, each with its standing. Legends are out."""
        found = self._scale.categories(text)
        if not (found or named):
            return [], []
        legends = list(self._scale.legends(text, found))
        sentences = [sentence for sentence, _ in read]
        categories = []
        for code, (start, end), code_start in found:
            at = bisect_right(sentences, code_start, key=lambda sentence: sentence[1])
            # The "2." of "2. Benign" looks like a list's number, and lies just before its sentence.
            opens = text[max(code_start - 4, 0) : code_start].rstrip(" ").endswith(("\n", ":"))
            if at < len(sentences) and sentences[at][0] <= (end + 2 if opens else code_start):
                sentence = min(sentences[at][0], code_start), sentences[at][1]
                categories.append(Rating(self._scale.option(code), (max(start, sentence[0]), end), sentence))
        terms = [
            Rating(it.state, it.range, it.sentence)
            for it in named
            if not any(start < it.range[1] and it.range[0] < end for _, (start, end), _ in found)
            and (not self._needs_name or self._scale.is_named_in(_clause(text, it)))
        ]
        categories = [it for it in categories if not self._is_excepted(text, it)]
        categories = [
            it for it in categories if not any(start < it.range[1] <= end + 2 for start, end in legends)
        ]
        terms = [it for it in terms if not self._is_in_legend(text, it, terms, legends)]
        self._judge.weigh(text, categories)
        if self._ranks:
            self._judge.weigh(text, sorted(terms, key=lambda it: it.range))
        return categories, terms

    def _is_in_legend(self, text: str, term: Rating, terms: list[Rating], legends: list[Range]) -> bool:
        if any(start < term.sentence[1] and term.sentence[0] < end for start, end in legends):
            return True
        listed = {it.option for it in terms if it.sentence == term.sentence}
        return len(listed) == len(self._ranks) and self._judge.has_legend(text[slice(*term.sentence)])

    def _is_excepted(self, text: str, rating: Rating) -> bool:
        offset = max(rating.sentence[0], rating.range[0] - _LONGEST_CLAUSE)
        tokens = Tokens(text[offset : min(rating.sentence[1], rating.range[1] + _LONGEST_CLAUSE)])
        start, end = tokens.touched(rating.range[0] - offset, rating.range[1] - offset)
        return any(start <= at < end for _, named in self._exceptions.find_all(tokens.words) for at in named)

    def _as_mentions(self, ratings: list[Rating]) -> list[Mention]:
        ratings = sorted(ratings, key=lambda it: it.range)
        return [Mention(self.key, it.option, it.range, it.sentence) for it in ratings if it.option]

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


def _clause(text: str, mention: Mention) -> str:
    (first, last), (start, end) = mention.sentence, mention.range
    before, after = (
        text[max(first, start - _LONGEST_CLAUSE) : start],
        text[start : min(last, end + _LONGEST_CLAUSE)],
    )
    return re.split("[,;]", before)[-1] + re.split("[,;]", after)[0]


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
