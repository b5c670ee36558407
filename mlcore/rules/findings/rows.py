"""Turns the values that describe one noun into a row for each finding: "nodules of 4 and 6 mm" are two."""

from itertools import pairwise

from mlcore.rules.findings.phrases import Noun, Phrases
from mlcore.rules.findings.stated import Stated
from mlcore.scheme import CHANGE, DEGREE, INTERVAL, PRIOR_SIZE, SIDE, SIZE, ZONE
from mlcore.scheme.details import MOST_AXES
from mlcore.text.lexicon import AMOUNT

Row = dict[str, Stated]

PLACE = (SIDE, ZONE)
# A lobe says more than these: "the apical segment of the upper lobe".
LEVELS = ("base", "apex")


def rows_of(noun: Noun, phrases: Phrases) -> list[Row]:
    if len({it.key for it in noun.values}) == len(noun.values):
        return [{it.key: it for it in noun.values}]
    is_planned = noun.kind == "plan"
    # "They" and a sentence with no noun may stand for several.
    is_plural = phrases.is_plural(noun) or noun.kind in ("bare", "same")
    by_key: dict[str, list[Stated]] = {}
    for value in _with_sizes_settled(noun.values, phrases, is_plural):
        _add(by_key.setdefault(value.key, []), value, phrases, is_planned)
    if sides := by_key.get(SIDE):
        by_key[SIDE] = _telling_sides(sides, len(by_key.get(SIZE, ())))
    if len(zones := by_key.get(ZONE, [])) > 1 and not is_plural and len(by_key.get(SIDE, ())) < 2:
        by_key[ZONE] = [it for it in zones if it.value not in LEVELS] or zones
    counted = [SIZE, *PLACE] if is_plural or len(by_key.get(SIZE, ())) != 1 else []
    if is_planned or (is_plural and max(len(by_key.get(key, ())) for key in counted) < 2):
        counted = [key for key in by_key if key not in (CHANGE, DEGREE, PRIOR_SIZE)]
    lists = [by_key[key] for key in counted if key == SIZE and key in by_key] + [
        by_key[key] for key in counted if len({it.value for it in by_key.get(key, ())}) > 1
    ]
    anchors = max(lists, key=len, default=[])
    if len(anchors) < 2:
        return [{key: _foremost(values) for key, values in by_key.items()}]
    rows: list[Row] = [{} for _ in anchors]
    for key, values in by_key.items():
        if len(values) == len(rows):
            for row, value in zip(rows, values, strict=True):
                row[key] = value
    for values in sorted(by_key.values(), key=lambda values: values[0].key == CHANGE):
        if len(values) != len(rows):
            _share(values, rows, anchors, noun, phrases)
    return _with_sides_joined(rows)


def _with_sizes_settled(values: list[Stated], phrases: Phrases, is_plural: bool) -> list[Stated]:
    """Of several sizes, some are earlier ones, further axes, or the same said again."""
    sizes = [it for it in values if it.key == SIZE]
    if len(sizes) < 2:
        return values
    settled = [it for it in values if it.key != SIZE]
    has_present = any(it.use != "past" for it in sizes)
    # "The 4 mm nodule is now 7 mm."
    is_superseded = len(sizes) == 2 and sizes[0].use != "now" and sizes[1].use == "now"
    kept: list[Stated] = []
    for size in sizes:
        if (size.use == "past" and has_present) or (is_superseded and size is sizes[0]):
            settled.append(size._replace(key=PRIOR_SIZE))
        elif size.use == "mean":
            continue
        elif not kept or _is_placed_apart(kept[-1], size, values):
            kept.append(size)
        elif size.use == "axis" and not is_plural:
            kept[-1] = _with_axes(kept[-1], size)
        elif (phrase := phrases.number(size.start)) != phrases.number(kept[-1].start):
            kept += [size] if is_plural or phrases.joins[phrase] != "with" else []
    means = [] if kept else [it for it in sizes if it.use == "mean"]
    return sorted(settled + kept + means, key=lambda it: it.start)


def _with_axes(size: Stated, further: Stated) -> Stated:
    axes = tuple(map(float, [*size.value, *further.value][:MOST_AXES]))
    return size._replace(value=axes, range=(size.range[0], further.range[1]))


def _is_placed_apart(first: Stated, second: Stated, values: list[Stated]) -> bool:
    places = [it for it in values if it.key in PLACE]
    return len({it.key for it in places}) < len(places) and any(
        first.start < it.start < second.start for it in places
    )


def _add(values: list[Stated], value: Stated, phrases: Phrases, is_planned: bool) -> None:
    """One phrase gives one value, and "CT or MRI" is one follow-up."""
    phrase = phrases.number(value.start)
    if not values or value.key in (SIZE, PRIOR_SIZE, INTERVAL):
        values.append(value)
    elif phrases.number(values[-1].start) != phrase:
        values += [] if is_planned and phrases.joins[phrase] == "or" else [value]
    elif (value.key == ZONE and values[-1].value in LEVELS and value.value not in LEVELS) or (
        value.key == DEGREE and value.start - values[-1].end <= 1
    ):
        # "Small to moderate" is moderate.
        values[-1] = value
    elif value.key == SIDE and value.value not in (values[-1].value, "both"):
        values += [value] if AMOUNT in phrases.words[values[-1].end : value.start] else []


def _telling_sides(sides: list[Stated], sizes: int) -> list[Stated]:
    """Where each side is then described, "bilateral" adds nothing."""
    single = [it for it in sides if it.value != "both"]
    return (
        single
        if len(single) > 1 or (single and sizes)
        else [it for it in sides if it not in single][:1] or sides
    )


def _foremost(values: list[Stated]) -> Stated:
    if values[0].key == SIDE and {"left", "right"} <= {it.value for it in values}:
        return values[0]._replace(value="both", range=(values[0].range[0], values[-1].range[1]))
    return values[0]


def _share(
    values: list[Stated], rows: list[Row], anchors: list[Stated], noun: Noun, phrases: Phrases
) -> None:
    """Give out values of one detail that are not one for each row."""
    key = values[0].key
    homes = [{phrases.number(it.start) for it in row.values()} for row in rows]
    starts = [row.get(SIZE, anchor).start for row, anchor in zip(rows, anchors, strict=True)]
    for value in values:
        phrase = phrases.number(value.start)
        own = [row for row, home in zip(rows, homes, strict=True) if phrase in home]
        before = [row for row, start in zip(rows, starts, strict=True) if start < value.start]
        is_common = len(values) == 1 and (
            phrases.has("all", *phrases.extent(phrase))
            or (key not in (SIZE, PRIOR_SIZE) and _is_common(value, rows, noun, phrases))
        )
        chosen = own[-1:] or before[-1:] or rows[:1]
        if is_common:
            # One that has two sizes takes no other's "stable".
            chosen = [row for row in rows if key != CHANGE or PRIOR_SIZE not in row] or rows
        for row in chosen:
            row.setdefault(key, value)
    if key == SIDE:
        # "Right upper and lower lobes", "lobes supérieur et inférieur droits".
        for step in (-1, 1) if phrases.adjectives_follow else (1, -1):
            for neighbour, row in pairwise(rows[::step]):
                if SIDE in neighbour and ZONE in row:
                    row.setdefault(SIDE, neighbour[SIDE])


def _is_common(value: Stated, rows: list[Row], noun: Noun, phrases: Phrases) -> bool:
    """Whether a value stands before or after the whole list, and not within one item."""
    listed = [it for row in rows for it in row.values() if sum(it is each.get(it.key) for each in rows) == 1]
    first, last = min(it.start for it in listed), max(it.start for it in listed)
    keys = {it.key for it in listed}
    is_compact = len(keys) == 1 or keys <= {*PLACE} or phrases.has("respectively", 0, len(phrases.words))
    phrase = phrases.number(value.start)
    if value.start <= first:
        return is_compact or value.key != DEGREE or phrase < phrases.number(first)
    if value.start >= last:
        is_apart = last < noun.start < value.start or (phrase > phrases.number(last) and value.value != "new")
        if value.key in PLACE:
            # In "12 mm at the carina and 9 mm on the left", each has a place of its own.
            return is_apart or not phrases.has("at", first, last)
        is_bracketed = (
            phrases.is_aside(value.start) and phrases.is_aside(last) and ")" in phrases.words[first:last]
        )
        return not is_bracketed and (is_compact or is_apart)
    # Between two lists: "4 and 6 mm solid nodules in the upper and lower lobes".
    return all(len({it.start < value.start for it in listed if it.key == key}) == 1 for key in keys)


def _with_sides_joined(rows: list[Row]) -> list[Row]:
    """One row for "left and right effusions", as for "bilateral effusions"."""
    first, last = ({key: it.value for key, it in row.items() if key != SIDE} for row in (rows[0], rows[-1]))
    if (
        len(rows) == 2
        and first == last
        and not first.keys() & {SIZE, ZONE}
        and all(SIDE in row for row in rows)
    ):
        return [rows[0] | {SIDE: _foremost([row[SIDE] for row in rows])}]
    return rows
