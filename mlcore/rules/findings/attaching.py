"""Which noun of a sentence each value describes."""

from collections.abc import Sequence

from mlcore.rules.findings.phrases import PRONOUNS, Noun, Phrases
from mlcore.rules.findings.rows import PLACE, Row
from mlcore.rules.findings.stated import NAMED, Stated
from mlcore.scheme import CHANGE, DEGREE, PRIOR_SIZE, SIDE, SIZE

_LISTING = frozenset(["and", "or", ","])


def attach(values: list[Stated], nouns: list[Noun], phrases: Phrases) -> None:
    """Give the nouns their values."""
    if len(nouns) == len(phrases.starts) == 1:
        nouns[0].values = [it for it in values if not _is_part_of_name(it, nouns[0])]
        return
    measured: Noun | None = None
    for value in values:
        phrase = phrases.number(value.start)
        if value.use == NAMED:
            # "With a 5 mm solid component" is the nodule's, where a scheme asks for that.
            owner: Noun | None = _last_major(nouns, value.start)
        elif near := [noun for noun in nouns if noun.phrase == phrase and noun.kind != "bare"]:
            owner = _nearest(value, near, nouns, phrases)
        elif value.key == PRIOR_SIZE and measured and measured.start >= _last_major(nouns, value.start).start:
            owner = _likelier(value, measured, _last_major(nouns, value.start), values)
        elif _is_said_of_all(value, nouns, phrases):
            for noun in nouns:
                noun.values += [] if noun.has(value.key) or noun.is_minor else [value]
            continue
        else:
            owner = _across_phrases(value, phrase, nouns, phrases)
        if owner and not _is_part_of_name(value, owner):
            owner.values.append(value)
        measured = owner if value.key == SIZE else measured


def _likelier(prior: Stated, measured: Noun, major: Noun, values: list[Stated]) -> Noun:
    """Whose earlier size ends "an 8 mm nodule with a 3 mm core, up from 5 mm"."""
    if measured is major or not major.has(SIZE) or major.has(PRIOR_SIZE):
        return measured
    worded = {it.value for it in values if it.key == CHANGE and it.start > measured.start}
    before = _largest(prior)

    def misfit(noun: Noun) -> tuple[bool, float]:
        now = max(_largest(it) for it in noun.values if it.key == SIZE)
        is_contradicted = ("smaller" if now > before else "larger") in worded
        return is_contradicted, abs(now - before) / (now + before or 1)

    return min(measured, major, key=misfit) if measured.has(SIZE) else measured


def _largest(size: Stated) -> float:
    return max(map(float, size.value))


def _is_part_of_name(value: Stated, noun: Noun) -> bool:
    """The "increased" of the term "increased markings" is no change."""
    return value.key == CHANGE and noun.mention is not None and value.start == noun.start


def _last_major(nouns: list[Noun], position: int) -> Noun:
    return next((it for it in reversed(nouns) if it.start <= position and not it.is_minor), nouns[0])


def _nearest(value: Stated, near: list[Noun], nouns: list[Noun], phrases: Phrases) -> Noun:
    """Of the nouns in the value's own phrase."""
    before = next((noun for noun in reversed(near) if noun.start <= value.start), None)
    after = next((noun for noun in near if noun.start > value.start), None)
    if before is None or value.start < before.end:
        return before or near[0]
    if after:
        is_parted = any(phrases.has(mark, value.end, after.start) for mark in ("at", "article", "definite"))
        if not is_parted and (value.key in (DEGREE, CHANGE) or not phrases.adjectives_follow):
            return after
    return _past_minor(before, value, nouns, phrases)


def _past_minor(noun: Noun, value: Stated, nouns: list[Noun], phrases: Phrases) -> Noun:
    """In "a nodule beside the scar measures 6 mm", the size is the nodule's."""
    major = _last_major(nouns, noun.start)
    # "With a solid component of 6 mm", unlike "in the wall, of 6 mm".
    is_companion = (noun.mention or noun.kind == "part") and noun.phrase != major.phrase
    if not noun.is_minor or is_companion or value.key == DEGREE:
        return noun
    if value.key in (SIZE, PRIOR_SIZE, CHANGE) and major.has(SIZE) and (value.key == SIZE or noun.has(SIZE)):
        return noun
    return major


def _is_said_of_all(value: Stated, nouns: list[Noun], phrases: Phrases) -> bool:
    """A nodule and another, "both stable" or "inchangés"."""
    last = nouns[-1]
    if (
        len(nouns) < 2
        or value.start < last.start
        or value.key in (SIZE, PRIOR_SIZE)
        or phrases.is_plural(last)
    ):
        return False
    agrees = phrases.adjectives_follow and phrases.wording.is_plural(phrases.words[value.start])
    return (agrees and value.key == CHANGE) or phrases.has(
        "all", *phrases.extent(phrases.number(value.start))
    )


def _across_phrases(value: Stated, phrase: int, nouns: list[Noun], phrases: Phrases) -> Noun | None:
    """The noun of a value whose own phrase has none. None if it is something that the rules do not know."""
    before = _last_major(nouns, value.start)
    after = next((noun for noun in nouns if noun.start > value.start), None)
    if _has_unknown_noun(value, phrase, before is after, phrases):
        return None
    if after and (before is after or _leads_up_to(phrase, after, phrases)):
        is_measured = any(
            it.key == SIZE and phrases.number(it.start) == after.phrase for it in phrases.stated
        )
        # "RK 11 cm, cyst of 2 cm", unlike "4 and 6 mm nodules".
        is_another_size = value.key == SIZE and is_measured and not phrases.is_plural(after)
        return None if is_another_size and phrases.joins[after.phrase] != "and" else after
    if not phrase:
        return before
    start, end = phrases.extent(phrase)
    verb = next((at for at in range(start, value.start) if "measures" in phrases.marks[at]), start)
    is_same = phrases.has("same", start, verb) or phrases.goes_on_with_places(phrase)
    if phrases.strangers(start, verb) and not is_same:
        # "..., and the thymus measures 2 cm".
        return None
    if value.key == SIZE and before.has(SIZE) and not phrases.holds(PLACE, start, end):
        # "A 4 cm mass, which narrows the bronchus to 3 mm".
        is_strange = phrases.strangers(start, value.start) and not phrases.is_plural(before)
        is_named = is_strange or phrases.has("organ", start, value.start)
        return None if is_named and value.use != "now" else before
    if value.key in PLACE and phrases.goes_on_with_places(phrase):
        # "..., with collapse of the left upper and lower lobes".
        return next((it for it in reversed(nouns) if it.start < value.start and it.has(value.key)), before)
    return before


def _has_unknown_noun(value: Stated, phrase: int, is_leading: bool, phrases: Phrases) -> bool:
    """Whether an adjective has a noun of its own after all: "cardiomegaly and mild scoliosis"."""
    start, end = phrases.extent(phrase)
    if phrases.adjectives_follow or value.key not in (DEGREE, *PLACE) or not phrases.strangers(end - 1, end):
        return False
    join = phrases.joins[phrase + 1 if is_leading and phrase + 1 < len(phrases.joins) else phrase]
    if value.key == DEGREE:
        return bool(join) and (is_leading or join != ",")
    return join == "and" and not phrases.has("at", start, value.start)


def _leads_up_to(phrase: int, noun: Noun, phrases: Phrases) -> bool:
    """Whether a phrase with no noun shares the next one: "..., and small left and large right effusions"."""
    start, last = phrases.starts[phrase], phrases.starts[noun.phrase]
    opener, joins = phrases.joins[phrase], phrases.joins[phrase + 1 : noun.phrase + 1]
    # "...; in the left lower lobe, a nodule".
    if joins == [":"] or (opener == "turn" and "turn" not in joins and phrases.has("at", start, start + 1)):
        return True
    if phrases.adjectives_follow or not _LISTING.issuperset(joins) or noun.kind in PRONOUNS:
        return False
    if phrases.has("at", start, noun.start) or phrases.has("measures", start, noun.start):
        return False
    if phrases.has("article", last, last + 1) or phrases.has("definite", last, last + 1):
        return False
    if phrases.has("article", start, start + 1):
        return True
    own, shared = phrases.keys(start, last), phrases.keys(last, noun.end)
    if joins[-1] == ",":
        return opener in ("and", "with", "turn") and not own & shared
    if opener in ("with", "turn"):
        return own <= shared
    return own <= shared | {DEGREE, CHANGE} and bool(own & shared) and not phrases.has("region", start, last)


def share_places(nouns: list[Noun], rows: list[list[Row]], phrases: Phrases) -> None:
    """Nouns that go together share a place: "atelectasis or pneumonia at the left base"."""
    for at in range(1, len(nouns)):
        earlier, noun = nouns[at - 1], nouns[at]
        if _goes_with(earlier, noun, phrases):
            is_alternative = phrases.joins[noun.phrase] == "or" and not noun.values
            _lend(rows[at - 1], rows[at], [*PLACE, DEGREE] if is_alternative else PLACE)
        if _explains_size(earlier, noun, phrases):
            rows[at][0] = rows[at - 1][0] | rows[at][0]
    for at in range(len(nouns) - 1, 0, -1):
        if _is_placed_by(nouns[at - 1], nouns[at], phrases):
            _lend(rows[at], rows[at - 1], PLACE)


def _goes_with(earlier: Noun, noun: Noun, phrases: Phrases) -> bool:
    join = phrases.joins[noun.phrase] if noun.phrase != earlier.phrase else "with"
    if earlier.kind == "organ":
        return noun.kind != "organ" and not phrases.has_organ(noun)
    if earlier.kind == "lesion" and join == ",":
        return not noun.values
    if join == "and":
        # "Left basilar atelectasis and effusion".
        is_bare = not noun.values and noun.start == phrases.starts[noun.phrase]
        is_next = noun.phrase == earlier.phrase + 1
        return is_bare and is_next and all(it.start < earlier.start for it in earlier.values)
    return join in ("or", "means", ":") or (join == "with" and not phrases.has_organ(noun))


def _explains_size(organ: Noun, noun: Noun, phrases: Phrases) -> bool:
    """Whether an organ's size is the finding: "the aorta measures 46 mm, consistent with an aneurysm"."""
    if organ.kind != "organ" or phrases.joins[noun.phrase] != "means" or noun.has(SIZE):
        return False
    size = next((it for it in organ.values if it.key == SIZE), None)
    return (
        size is not None
        and {"with", "and", "turn"}.isdisjoint(phrases.joins[organ.phrase + 1 : noun.phrase])
        and not phrases.strangers(size.end, phrases.starts[noun.phrase])
    )


def _is_placed_by(earlier: Noun, noun: Noun, phrases: Phrases) -> bool:
    """Whether the place after the second noun is also the first's: "scars and nodules in the lingula"."""
    return (
        phrases.joins[noun.phrase] in ("and", "or")
        and noun.phrase == earlier.phrase + 1
        and all(it.start >= noun.end for it in noun.values if it.key in PLACE)
        and not any(map(earlier.has, (*PLACE, SIZE)))
        and not any(phrases.has(mark, earlier.end, noun.start) for mark in ("measures", "at"))
    )


def _lend(source: list[Row], target: list[Row], keys: Sequence[str]) -> None:
    if len(target) == 1 and not target[0].keys() & PLACE:
        places = source[:1] if SIZE in target[0] else source
        target[:] = [{key: row[key] for key in keys if key in row} | target[0] for row in places]
    elif len(source) == 1 and SIDE in source[0]:
        for row in target:
            row.setdefault(SIDE, source[0][SIDE])
