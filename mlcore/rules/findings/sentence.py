"""What one sentence speaks of. The result depends on no other sentence, so it can be remembered."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlcore.rules.findings.attaching import attach, share_places
from mlcore.rules.findings.phrases import Named, Noun, Phrases
from mlcore.rules.findings.rows import PLACE, Row, rows_of
from mlcore.rules.findings.stated import Scan, Stated
from mlcore.rules.findings.wording import wording
from mlcore.rules.matcher import Matcher
from mlcore.scheme import BUILT_IN_DETAILS, INTERVAL, SIZE, Scheme
from mlcore.text.lexicon import AMOUNT
from mlcore.text.patterns import END

_LEAD_IN = re.compile(r":\s*$", re.MULTILINE)
_LONGEST_TITLE = 6
_MOST_ADJECTIVES = 3


class Subject(NamedTuple):
    """Something that a sentence speaks of, with a row for each one that there is of it."""

    # As a noun's.
    kind: str
    mentions: tuple[Named, ...]
    rows: list[Row]
    which: str = ""
    is_plural: bool = False
    is_definite: bool = False
    is_minor: bool = False
    # It is an organ, or says which one it lies in.
    has_organ: bool = False
    # It says what the subject before it is: "..., consistent with a cyst".
    explains: bool = False


class Title(NamedTuple):
    """The words before a colon, or a line such as "LEFT BREAST"."""

    place: Row
    stands_alone: bool
    # It is in capitals or names an organ, so it is no part of the title above it.
    is_major: bool


class Description(NamedTuple):
    subjects: tuple[Subject, ...]
    # It holds no word that could name something unknown to the rules.
    is_plain: bool
    title: Title | None
    opens_list: bool
    # The place of the one organ that it is about: "The left kidney is small."
    organ: Row


class Describer:
    def __init__(self, scheme: Scheme) -> None:
        self._wording = wording(scheme.language)
        self._details = {key: frozenset(label.details) for key, label in scheme.detailed.items()}
        self._planned = {label.key for label in scheme.labels if label.planned}
        observed = [label for label in scheme.detailed.values() if not label.planned]
        # Number labels, and what only plans have, describe no noun.
        wanted = {key for label in observed for key in label.details} | (BUILT_IN_DETAILS.keys() - {INTERVAL})
        self._apart = {*scheme.numbers, *scheme.detail_types} - wanted
        terms = [(term, "") for label in observed for term in label.terms]
        self._terms = Matcher(terms, self._wording.language, inflect=True)

    def describe(self, sentence: str, scan: Scan, mentions: Sequence[Named]) -> Description:
        phrases = Phrases(sentence, scan, self._wording)
        terms = (
            [(start, end) for start, end, _ in self._terms.find_longest(scan.words)]
            if AMOUNT in scan.words
            else []
        )
        planned = [it for it in mentions if it.label in self._planned]
        nouns = phrases.nouns([it for it in mentions if it not in planned] if planned else mentions, terms)
        plans = list(self._plans(planned, phrases)) if planned else []
        if not nouns and not plans:
            nouns = [Noun("bare", 0, 0, 0)]
        if nouns and scan.stated:
            # "This should be done in 6 months" goes on about a plan.
            apart = self._apart - {INTERVAL} if nouns[0].kind in ("same", "bare") else self._apart
            attach([it for it in scan.stated if it.key not in apart], nouns, phrases)
        rows = [rows_of(noun, phrases) for noun in nouns]
        if len(nouns) > 1 and scan.stated:
            share_places(nouns, rows, phrases)
        subjects = [
            _subject(noun, nouns, own, phrases)
            for noun, own in zip(nouns, rows, strict=True)
            if noun.mention or not noun.is_minor
        ]
        organs = [row for it in subjects if it.kind == "organ" for row in it.rows]
        organ = {key: it for key, it in organs[0].items() if key in PLACE} if len(organs) == 1 else {}
        is_plain = not mentions and (
            phrases.has("measures", 1, 2) or not phrases.strangers(1, len(scan.words) - 1)
        )
        opens_list = bool(mentions and _LEAD_IN.search(sentence, mentions[0].range[1]))
        return Description((*subjects, *plans), is_plain, _title(sentence, nouns, phrases), opens_list, organ)

    def _plans(self, mentions: list[Named], phrases: Phrases) -> Iterator[Subject]:
        """A label's mentions in one sentence are one plan, as in "follow-up CT", or one for each test."""
        for label, state in dict.fromkeys(it[:2] for it in mentions):
            own = tuple(it for it in mentions if it[:2] == (label, state))
            rivals = [it for it in mentions if it.label == label]
            values = [
                value
                for value in phrases.stated
                if value.key in self._details.get(label, ())
                and _closest(rivals, value) in own
                and not _names_earlier_study(value, phrases)
            ]
            noun = Noun("plan", 0, 0, 0, own[0], values=values)
            yield Subject("mention", own, rows_of(noun, phrases))


def _closest(mentions: list[Named], value: Stated) -> Named:
    return min(mentions, key=lambda it: abs(it.range[0] - value.range[0]))


def _names_earlier_study(value: Stated, phrases: Phrases) -> bool:
    """The "CT" of "unchanged since the last CT; recommend MRI"."""
    start = max(phrases.starts[phrases.number(value.start)], value.start - _MOST_ADJECTIVES)
    return isinstance(value.value, str) and phrases.has(
        "earlier", start, value.end + phrases.adjectives_follow
    )


def _subject(noun: Noun, nouns: list[Noun], rows: list[Row], phrases: Phrases) -> Subject:
    return Subject(
        noun.kind,
        (noun.mention, *noun.echoes) if noun.mention else (),
        rows,
        _which(noun, phrases),
        phrases.is_plural(noun),
        noun.mention is not None and phrases.is_definite(noun),
        noun.is_minor,
        phrases.has_organ(noun),
        phrases.joins[noun.phrase] == "means" or _names_lesion(noun, nouns, phrases),
    )


def _names_lesion(noun: Noun, nouns: list[Noun], phrases: Phrases) -> bool:
    """Whether it only gives a name to what was described: "left basilar opacity, atelectasis or scar"."""
    if not noun.mention or phrases.joins[noun.phrase] not in (",", "turn"):
        return False
    at = nouns.index(noun)
    is_bare = not noun.which and not any(map(noun.has, (*PLACE, SIZE)))
    return at > 0 and is_bare and nouns[at - 1].kind == "lesion"


def _which(noun: Noun, phrases: Phrases) -> str:
    if noun.kind in ("another", "member"):
        return noun.kind
    if noun.which or noun.start != 1:
        return noun.which
    # "Nodule 2:", "Nodule no. 2 -".
    following = phrases.words[noun.end : noun.end + 3]
    at = noun.end + following.index(AMOUNT) if AMOUNT in following[:2] else 0
    is_numbered = (
        at
        and phrases.words[at + 1] in (":", ",", AMOUNT, END, "(")
        and at not in phrases.valued
        and (at == noun.end or len(following[0]) < 3)
    )
    return "another" if is_numbered else ""


def _title(sentence: str, nouns: list[Noun], phrases: Phrases) -> Title | None:
    if ":" not in sentence and "\n" not in sentence and (nouns and nouns[0].mention):
        return None
    words, ranges, last = phrases.words, phrases.ranges, len(phrases.words) - 1
    line_end = sentence.find("\n") if "\n" in sentence else len(sentence)
    ends = (at for at in range(2, last + 1) if words[at] == ":" or ranges[at][0] >= line_end)
    if (end := next(ends, last)) > _LONGEST_TITLE + 1:
        return None
    stated = [it for it in phrases.stated if it.start < end]
    place = {it.key: it for it in stated if it.key in PLACE}
    has_finding = any(it.start < end and it.kind not in ("organ", "bare") for it in nouns)
    if words[end] != ":":
        is_name = len(place) == len(stated) and not has_finding and not phrases.strangers(1, end)
        if (
            not is_name
            or not phrases.has("organ", 1, end)
            or (sentence.endswith(".") and end == last and not place)
        ):
            return None
    stands_alone = end >= last - 1 or ranges[end + 1][0] > line_end
    is_major = sentence[: ranges[end][0]].isupper() or (phrases.has("organ", 1, end) and not place)
    # "Right and left lower lobes:" gives no one place.
    is_one_place = len({it.value for it in stated if it.key in PLACE}) == len(place)
    return Title(place if is_one_place and not has_finding else {}, stands_alone, is_major)
