"""A sentence as phrases, and the nouns in them that a value can describe. Positions count tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from mlcore.rules.findings.stated import Scan, Stated
from mlcore.rules.findings.wording import Wording
from mlcore.scheme import SIDE, ZONE
from mlcore.text import Range
from mlcore.text.lexicon import AMOUNT, DATE

# Where several meet, as in ", and", the first here says how the phrases are joined.
_JOINS = ("turn", "means", ":", "with", "or", "and", ",")
_PARTING = frozenset(_JOINS)
_NOUNS = ("same", "part", "thing", "lesion", "organ", "member", "another")
_NOUN_MARKS = frozenset(_NOUNS)
# These stand for a finding that is named elsewhere.
PRONOUNS = ("same", "member", "another")
_SITES = frozenset(["organ", "site"])
_NONE: frozenset[str] = frozenset()
_MOST_ADJECTIVES = 4


@cache
def _first(wanted: tuple[str, ...], marks: frozenset[str]) -> str:
    return next(mark for mark in wanted if mark in marks)


class Named(NamedTuple):
    """A mention, under the label whose finding it would be."""

    label: str
    state: str
    range: Range


@dataclass(slots=True, eq=False)
class Noun:
    # "mention", "plan", one of the lexicon's marks, or "bare" in a sentence with no noun: "Previously 4 mm."
    kind: str
    start: int
    end: int
    phrase: int
    mention: Named | None = None
    # Further mentions that are the same thing.
    echoes: list[Named] = field(default_factory=list)
    # "another" or "member", if such a word goes with it.
    which: str = ""
    # It only says where or with what another noun is: "beside a cyst", "with a solid component".
    is_minor: bool = False
    values: list[Stated] = field(default_factory=list)

    def has(self, key: str) -> bool:
        return any(it.key == key for it in self.values)


class Phrases:
    def __init__(self, sentence: str, scan: Scan, wording: Wording) -> None:
        self.words, self.ranges, self.stated = scan.words, scan.ranges, scan.stated
        self.wording = wording
        self.adjectives_follow = wording.lexicon.adjectives_follow
        self.marks = [_NONE] * len(self.words)
        self._marked = wording.marks.find_longest(self.words)
        for start, end, marks in self._marked:
            self.marks[start] = marks
            if end > start + 1:
                self.marks[start:end] = [marks] * (end - start)
        self._present = _NONE.union(*[marks for _, _, marks in self._marked])
        # Each phrase's first word, and how it is joined to the one before.
        self.starts, self.joins = [1], [""]
        if not _PARTING.isdisjoint(self._present) or "\n" in sentence or ". " in sentence:
            self._divide(sentence)

    @cached_property
    def valued(self) -> set[int]:
        """The positions of the words that give values."""
        return {at for it in self.stated for at in range(it.start, it.end)}

    def number(self, position: int) -> int:
        return bisect_right(self.starts, position, 1) - 1

    def extent(self, phrase: int) -> Range:
        return self.starts[phrase], self.starts[phrase + 1] if phrase + 1 < len(self.starts) else len(
            self.words
        ) - 1

    def has(self, mark: str, start: int, end: int) -> bool:
        return mark in self._present and mark in _NONE.union(*self.marks[start:end])

    def keys(self, start: int, end: int) -> set[str]:
        """The details that these words give a value."""
        return {it.key for it in self.stated if start <= it.start < end}

    def holds(self, keys: Sequence[str], start: int, end: int) -> bool:
        return not self.keys(start, end).isdisjoint(keys)

    def is_plural(self, noun: Noun) -> bool:
        words = self.words[noun.start : noun.end]
        return bool(words) and self.wording.is_plural(words[0 if self.adjectives_follow else -1])

    def is_definite(self, noun: Noun) -> bool:
        """Its own words start with its phrase, or with a preposition, which may hold an article: "du"."""
        if "definite" not in self._present:
            return False
        start = self.starts[noun.phrase]
        opening = next(
            (at for at in range(noun.start - 1, start - 1, -1) if "at" in self.marks[at]), start - 1
        )
        return self.has("definite", max(opening, start), min(opening + 2, noun.start))

    def has_organ(self, noun: Noun) -> bool:
        """Whether its phrase names an organ, and not only a lobe or a side."""
        if self._present.isdisjoint(_SITES):
            return False
        start, end = self.extent(noun.phrase)
        start = max(start, noun.start - _MOST_ADJECTIVES)
        return any(marks & _SITES and "region" not in marks for marks in self.marks[start:end])

    def strangers(self, start: int, end: int) -> int:
        """How many words are neither values, nor numbers, nor in the lexicon."""
        is_connector = self.wording.language.is_connector
        return sum(
            not (self.marks[at] or at in self.valued or word in (AMOUNT, DATE) or is_connector(word))
            and word[1:].isalpha()
            for at, word in enumerate(self.words[start:end], start)
        )

    def is_aside(self, position: int) -> bool:
        """Whether it is inside brackets."""
        before = self.words[:position]
        return before.count("(") > before.count(")")

    def nouns(self, mentions: Sequence[Named], terms: Sequence[Range]) -> list[Noun]:
        """In order. `terms` are where the labels' terms stand: one that is no mention is another thing."""
        nouns = []
        ends = [end for _, end in self.ranges]
        for mention in mentions:
            start, last = bisect_right(ends, mention.range[0]), bisect_left(ends, mention.range[1])
            nouns.append(Noun("mention", start, max(last, start) + 1, self.number(last), mention))
        taken = {at for noun in nouns for at in range(noun.start, noun.end)}
        others = [(start, end, "thing") for start, end in terms] + [
            (start, end, _first(_NOUNS, marks))
            for start, end, marks in self._marked
            if not _NOUN_MARKS.isdisjoint(marks)
        ]
        for start, end, kind in others:
            if kind == "lesion" and start == 1 and self.words[end] == ":":
                # A form's field: "Density: solid".
                continue
            if taken.isdisjoint(range(start, end)) and (kind != "organ" or self._is_subject(start)):
                nouns.append(Noun(kind, start, end, self.number(start)))
                taken.update(range(start, end))
        nouns.sort(key=lambda noun: noun.start)
        return self._settled(nouns) if len(nouns) > 1 else nouns

    def _settled(self, nouns: list[Noun]) -> list[Noun]:
        """One noun for each thing: "another small nodular lesion" has three such words."""
        kept: list[Noun] = []
        for noun in nouns:
            while kept and kept[-1].phrase == noun.phrase and self._yields(kept[-1], noun):
                earlier = kept.pop()
                noun.which = (
                    earlier.kind if earlier.kind in ("another", "member") else earlier.which or noun.which
                )
                if noun.kind == "lesion" and noun.which:
                    noun.kind = noun.which
            last_noun = kept[-1] if kept else None
            if last_noun and last_noun.phrase == noun.phrase and self._absorbs(last_noun, noun):
                continue
            if noun.kind == "same" and last_noun and not self._opens_phrase(noun):
                continue
            noun.is_minor = last_noun is not None and self._is_minor(last_noun, noun)
            kept.append(noun)
        return kept

    def _divide(self, sentence: str) -> None:
        joins = [
            (start, end, _first(_JOINS, marks))
            for start, end, marks in self._marked
            if not _PARTING.isdisjoint(marks)
        ]
        if "\n" in sentence or ". " in sentence:
            implied = [(at, at, self._implied_join(sentence, at)) for at in range(2, len(self.words) - 1)]
            joins = sorted(joins + [each for each in implied if each[2]])
        for start, end, join in joins:
            if any(it.start < start and end < it.end for it in self.stated) or self._is_remark(start):
                continue
            if start <= self.starts[-1]:
                self.starts[-1] = end
                self.joins[-1] = min(join, self.joins[-1] or join, key=_JOINS.index)
            else:
                self.starts.append(end)
                self.joins.append(join)

    def _implied_join(self, sentence: str, at: int) -> str:
        """The next line of a list with no bullets, or the sentence that "11 cm. 4 mm stone" hides."""
        previous, start = self.words[at - 1], self.ranges[at][0]
        gap = sentence[self.ranges[at - 1][1] : start]
        if previous == self.words[at] == AMOUNT and gap.startswith("."):
            return "turn"
        is_wrapped = sentence[start].islower() or previous.isupper()
        return "," if "\n" in gap and not (is_wrapped or self.wording.language.is_connector(previous)) else ""

    def _is_remark(self, position: int) -> bool:
        """Whether a join is in brackets that list no values, as in "(series 4, image 52)"."""
        if "(" not in self.words or not self.is_aside(position):
            return False
        opening = position - self.words[position::-1].index("(")
        closing = self.words.index(")", position) if ")" in self.words[position:] else len(self.words)
        keys = {it.key for it in self.stated if opening < it.start < position}
        return not any(it.key in keys for it in self.stated if position < it.start < closing)

    def _is_subject(self, position: int) -> bool:
        """Whether an organ is spoken of, and is not the place of something else."""
        phrase = self.number(position)
        start, end = self.extent(phrase)
        if self.has("at", start, position):
            return False
        if self.goes_on_with_places(phrase):
            return False
        if not phrase or self.has("measures", position, end):
            return True
        # "Cyst 2 cm, right kidney 11 cm" measures an organ, but "nodules: right upper lobe 4 mm" does not.
        return "region" not in self.marks[position] and AMOUNT in self.words[position:end]

    def goes_on_with_places(self, phrase: int) -> bool:
        """The second phrase of "nodules in the right middle and left lower lobes measure 4 and 6 mm"."""
        start, end = self.extent(phrase - 1)
        return (
            self.joins[phrase] == "and"
            and self.has("at", start, end)
            and AMOUNT not in self.words[start:end]
            and self.holds([SIDE, ZONE], start, end)
        )

    def _yields(self, earlier: Noun, noun: Noun) -> bool:
        """Whether the first of two nouns in a phrase only leads up to the second."""
        if earlier.kind == "mention":
            return False
        gap = noun.start - earlier.end
        if earlier.kind in PRONOUNS:
            return (
                noun.kind != "organ" and not self.has("at", earlier.end + 1, noun.start)
            ) or noun.kind == "mention"
        if noun.kind in PRONOUNS or noun.kind == "organ":
            return earlier.kind == "organ"
        if earlier.kind == "organ":
            return not self.has("measures", earlier.end, noun.start)
        if earlier.kind == "lesion":
            return noun.kind == "mention" and (
                gap <= _MOST_ADJECTIVES or not self.has("at", noun.start - 3, noun.start)
            )
        return gap == 0 and not self.adjectives_follow

    def _absorbs(self, earlier: Noun, noun: Noun) -> bool:
        """Whether the second of two nouns in a phrase adds nothing to the first."""
        if noun.kind in ("another", "member") and noun.start == earlier.end:
            earlier.which = noun.kind
            return True
        if noun.mention:
            if not earlier.mention or earlier.mention[:2] != noun.mention[:2]:
                return False
            is_same = not (noun.which or self.has("at", earlier.end, noun.start)) or not any(
                it.start >= earlier.end for it in self.stated
            )
            earlier.echoes += [noun.mention] if is_same else []
            return is_same
        return noun.kind in ("lesion", "organ", "another") or noun.start == earlier.end

    def _opens_phrase(self, noun: Noun) -> bool:
        return self.starts[noun.phrase] == noun.start and self.joins[noun.phrase] == "turn"

    def _is_minor(self, earlier: Noun, noun: Noun) -> bool:
        if earlier.kind == "organ" or noun.kind in PRONOUNS or (noun.mention and not earlier.mention):
            return False
        if earlier.phrase == noun.phrase:
            return self.has("at", earlier.end, noun.start)
        return noun.kind == "part" or self.joins[noun.phrase] == "with"
