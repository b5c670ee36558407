"""Gives each value of a sentence to the noun that it describes. The result depends on no other sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from mlcore.rules.findings.phrases import PRONOUNS, Named, Noun, Phrases
from mlcore.rules.findings.rows import PLACE, Row, rows_of
from mlcore.rules.findings.values import Scan, Stated
from mlcore.rules.findings.wording import wording
from mlcore.rules.matcher import Matcher
from mlcore.scheme import BUILT_IN_DETAILS, CHANGE, DEGREE, INTERVAL, PRIOR_SIZE, SIDE, SIZE, Scheme

_LONGEST_TITLE = 6


class Subject(NamedTuple):
    """Something that a sentence speaks of."""

    # As a noun's. "bare" where the sentence has values and no noun: "Previously 4 mm."
    kind: str
    mentions: tuple[Named, ...]
    rows: list[Row]
    which: str = ""
    is_plural: bool = False
    is_definite: bool = False
    is_minor: bool = False
    # It says what the subject before it is: "..., consistent with a cyst".
    explains: bool = False


class Description(NamedTuple):
    subjects: tuple[Subject, ...]
    # It holds no word that could name something unknown to the rules.
    is_plain: bool
    # The place that it names as a title or a field's name, which may be none. None: it has no such name.
    title: Row | None
    is_only_title: bool
    corrects: bool


class Describer:
    def __init__(self, scheme: Scheme) -> None:
        self._wording = wording(scheme.language)
        self._details = {key: frozenset(label.details) for key, label in scheme.detailed.items()}
        self._planned = {label.key for label in scheme.labels if label.planned}
        observed = {key for label in scheme.detailed.values() if not label.planned for key in label.details}
        # What only a plan has goes to no other noun.
        self._of_plans = {key for keys in self._details.values() for key in keys} - observed | {INTERVAL}
        self._numbers = scheme.numbers.keys() - {key for keys in self._details.values() for key in keys}
        terms = [
            (term, "") for label in scheme.detailed.values() if not label.planned for term in label.terms
        ]
        self._terms = Matcher(terms, self._wording.language, inflect=True)

    def describe(self, sentence: str, scan: Scan, mentions: Sequence[Named]) -> Description:
        phrases = Phrases(sentence, scan, self._wording)
        hidden = [(start, end) for start, end, _ in self._terms.find_longest(scan.words)]
        nouns = phrases.nouns([it for it in mentions if it.label not in self._planned], hidden)
        values = [it for it in scan.stated if it.key not in self._numbers]
        plans = self._plans(phrases, [it for it in mentions if it.label in self._planned], values)
        values = [
            it
            for it in values
            if it.key not in self._of_plans or (it.key == INTERVAL and self._asks(nouns, it))
        ]
        if not nouns and not plans:
            nouns = [Noun("bare", 0, 0, 0)]
        if nouns:
            _attach(values, nouns, phrases)
        subjects = [self._subject(noun, phrases) for noun in nouns]
        _lend(nouns, subjects, phrases)
        last = len(scan.words) - 1
        return Description(
            (*subjects, *plans),
            not phrases.strangers(1, last) or _opens_with_verb(phrases),
            *_title(sentence, phrases, nouns),
            phrases.has("correction", 1, last),
        )

    def _asks(self, nouns: list[Noun], value: Stated) -> bool:
        return any(noun.mention and value.key in self._details.get(noun.mention.label, ()) for noun in nouns)

    def _plans(self, phrases: Phrases, mentions: list[Named], values: list[Stated]) -> list[Subject]:
        """A label's mentions in one sentence are one plan, such as "recommend follow-up", or several tests."""
        plans = []
        for label, state in dict.fromkeys(it[:2] for it in mentions):
            own = tuple(it for it in mentions if it[:2] == (label, state))
            rivals = [it for it in mentions if it.label == label]
            noun = Noun("mention", 0, 0, 0, own[0])
            noun.values = [
                value
                for value in values
                if value.key in self._details.get(label, ())
                and min(rivals, key=lambda it: abs(it.range[0] - value.range[0])) in own
                and not (isinstance(value.value, str) and _is_of_earlier_study(value, phrases))
            ]
            plans.append(Subject("mention", own, rows_of(noun, phrases, False, True)))
        return plans

    def _subject(self, noun: Noun, phrases: Phrases) -> Subject:
        words = phrases.words[noun.start : noun.end] or [""]
        is_plural = self._wording.is_plural(words[0 if self._wording.lexicon.adjectives_follow else -1])
        start = phrases.starts[noun.phrase]
        opening = next(
            (at + 1 for at in range(noun.start - 1, start - 1, -1) if "at" in phrases.marks[at]), start
        )
        return Subject(
            noun.kind,
            (noun.mention, *noun.echoes) if noun.mention else (),
            rows_of(noun, phrases, is_plural or noun.kind in ("bare", *PRONOUNS), False),
            noun.which or (noun.kind if noun.kind in ("another", "member") else ""),
            is_plural,
            phrases.has("definite", max(opening - 1, start), min(opening + 1, noun.start)),
            noun.is_minor,
            phrases.joins[noun.phrase] == "means",
        )


def _attach(values: list[Stated], nouns: list[Noun], phrases: Phrases) -> None:
    measured: Noun | None = None
    for value in values:
        phrase = phrases.number(value.start)
        near = [noun for noun in nouns if noun.phrase == phrase and noun.kind != "bare"]
        if near:
            owner: Noun | None = _nearest(value, near, nouns, phrases)
        elif (
            value.key == PRIOR_SIZE
            and measured
            and not any(measured.start < it.start < value.start and not it.is_minor for it in nouns)
        ):
            owner = measured
        else:
            owner = _across_phrases(value, phrase, nouns, phrases)
        # The "increased" of the term "increased markings" is no change.
        if owner and not (value.key == CHANGE and owner.mention and value.start == owner.start):
            owner.values.append(value)
        measured = owner if value.key == SIZE else measured


def _nearest(value: Stated, near: list[Noun], nouns: list[Noun], phrases: Phrases) -> Noun:
    """The noun that a value describes, of those in its own phrase."""
    before = next((noun for noun in reversed(near) if noun.start <= value.start), None)
    after = next((noun for noun in near if noun.start > value.start), None)
    if before and value.start < before.end:
        return before
    if after and before:
        is_parted = phrases.has("at", value.end, after.start) or phrases.has(
            "definite", value.end, after.start
        )
        follows = phrases.wording.lexicon.adjectives_follow and value.key not in (DEGREE, CHANGE)
        return _major(before, value, nouns, phrases) if is_parted or follows else after
    return after or _major(before or near[0], value, nouns, phrases)


def _major(noun: Noun, value: Stated, nouns: list[Noun], phrases: Phrases) -> Noun:
    """In "a nodule beside the scar measures 6 mm", the size is the nodule's."""
    if (
        not noun.is_minor
        or noun.kind == "part"
        or (noun.mention and phrases.starts[noun.phrase] > 1 and phrases.joins[noun.phrase] == "with")
    ):
        return noun
    major = next(it for it in reversed(nouns) if it.start < noun.start and not it.is_minor)
    is_measured = any(it.key == SIZE for it in major.values)
    if value.key in (SIZE, PRIOR_SIZE, CHANGE) and is_measured:
        return major if value.key != SIZE and not any(it.key == SIZE for it in noun.values) else noun
    return noun if value.key == DEGREE else major


def _across_phrases(value: Stated, phrase: int, nouns: list[Noun], phrases: Phrases) -> Noun | None:
    before = next((it for it in reversed(nouns) if it.start <= value.start and not it.is_minor), None)
    after = next((noun for noun in nouns if noun.start > value.start), None)
    if after and (not before or _leads_up_to(phrase, after, phrases)):
        return after
    start, end = phrases.extent(phrase)
    verb = next((at for at in range(start, value.start) if "measures" in phrases.marks[at]), start)
    if phrase and phrases.strangers(start, verb) and not phrases.has("same", start, verb):
        # "..., and the thymus measures 2 cm".
        return None
    if phrases.joins[phrase] == "with" and value.key == DEGREE and phrases.strangers(value.end, end):
        return None
    return before


def _leads_up_to(phrase: int, noun: Noun, phrases: Phrases) -> bool:
    """Whether a phrase with no noun shares the next one: "..., and small left and large right effusions"."""
    start, _ = phrases.extent(phrase)
    joins = phrases.joins[phrase + 1 : noun.phrase + 1]
    if joins == [":"] or (
        phrases.joins[phrase] == "turn" and "turn" not in joins and phrases.has("at", start, start + 1)
    ):
        return True
    if (
        phrases.wording.lexicon.adjectives_follow
        or not set(joins) <= {"and", "or", ","}
        or noun.kind in PRONOUNS
    ):
        return False
    if phrases.has("at", start, noun.start) or phrases.has("measures", start, noun.start):
        return False
    last = phrases.starts[noun.phrase]
    own, shared = (
        {it.key for it in phrases.stated if a <= it.start < b} for a, b in ((start, last), (last, noun.end))
    )
    if phrases.words[start].casefold() in ("a", "an"):
        return True
    if phrases.has("definite", last, last + 1) or phrases.words[last].casefold() in ("a", "an"):
        return False
    if joins[-1] == ",":
        return phrases.joins[phrase] in ("and", "with", "turn") and not own & shared
    return (
        (own <= shared | {DEGREE, CHANGE}
        and bool(own & shared)
        and not phrases.has("region", start, last))
        or (own <= shared and phrases.joins[phrase] in ("with", "turn"))
    )


def _lend(nouns: list[Noun], subjects: list[Subject], phrases: Phrases) -> None:
    """Nouns that go together share a place: "atelectasis or pneumonia at the left base"."""
    for at in range(1, len(nouns)):
        earlier, noun = nouns[at - 1], nouns[at]
        join = phrases.joins[noun.phrase] if noun.phrase != earlier.phrase else "with"
        if earlier.kind == "organ":
            is_shared = join != "turn" and noun.kind != "organ"
        elif join in ("and", ","):
            is_shared = (
                noun.phrase == earlier.phrase + 1
                and not noun.values
                and noun.start == phrases.starts[noun.phrase]
                and all(it.start < earlier.start for it in earlier.values)
                and join == "and"
            )
        else:
            is_shared = join in ("or", "with", "means", ":")
        if is_shared:
            keys = [*PLACE, DEGREE] if join == "or" and not noun.values else PLACE
            _copy(subjects[at - 1].rows, subjects[at].rows, keys)
    for at in range(len(nouns) - 1, 0, -1):
        earlier, noun = nouns[at - 1], nouns[at]
        join = phrases.joins[noun.phrase]
        is_placed_after = all(it.start >= noun.end for it in noun.values if it.key in PLACE)
        is_bare = not any(it.key in (*PLACE, SIZE) for it in earlier.values)
        if join in ("and", "or") and noun.phrase == earlier.phrase + 1 and is_placed_after and is_bare:
            if not phrases.has("measures", earlier.end, noun.start) and not phrases.has(
                "at", earlier.end, noun.start
            ):
                _copy(subjects[at].rows, subjects[at - 1].rows, PLACE)


def _copy(source: list[Row], target: list[Row], keys: Sequence[str]) -> None:
    if len(target) == 1 and not any(key in target[0] for key in PLACE):
        target[:] = [
            {key: row[key] for key in keys if key in row} | target[0]
            for row in source[: 1 if SIZE in target[0] else None]
        ]
    elif len(source) == 1 and SIDE in source[0]:
        for row in target:
            row.setdefault(SIDE, source[0][SIDE])


def _opens_with_verb(phrases: Phrases) -> bool:
    return phrases.has("measures", 1, 2)


def _is_of_earlier_study(value: Stated, phrases: Phrases) -> bool:
    start = max(phrases.starts[phrases.number(value.start)], value.start - 3)
    end = value.end + phrases.wording.lexicon.adjectives_follow
    return value.key not in BUILT_IN_DETAILS and phrases.has("earlier", start, end)


def _title(sentence: str, phrases: Phrases, nouns: list[Noun]) -> tuple[Row | None, bool]:
    last = len(phrases.words) - 1
    end = phrases.words.index(":") if ":" in phrases.words else last
    if "\n" in sentence[: phrases.ranges[end][0]].strip():
        end = next(at for at, (start, _) in enumerate(phrases.ranges) if start > sentence.index("\n"))
    place = {it.key: it for it in phrases.stated if it.key in PLACE and it.start < end}
    if end > _LONGEST_TITLE + 1 or (end == last and any(it.key not in PLACE for it in phrases.stated)):
        return None, False
    if end == last and (
        not place or phrases.strangers(1, end) > 1 or any(it.kind not in ("organ", "bare") for it in nouns)
    ):
        return None, False
    return place, end >= last - 1 or "\n" in sentence[phrases.ranges[end - 1][1] : phrases.ranges[end + 1][0]]
