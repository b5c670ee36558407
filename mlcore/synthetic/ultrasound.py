"""Abdominal ultrasound in Spanish, with its entities marked as it is written."""

import datetime
import re
from collections.abc import Iterator
from random import Random

from mlcore.annotation import Span
from mlcore.records import Record
from mlcore.synthetic.archive import Study, archive, weighted
from mlcore.synthetic.phrases import Draft, load, pick

_MARK = re.compile(r"(<\w |>|~)")
_ABNORMAL_SHARE, _SILENT_SHARE, _RETURNING_SHARE = 0.22, 0.15, 0.2


def ultrasound_reports(count: int, seed: int = 0) -> list[Record]:
    """Reports with gold spans in `radiology-entities-es`, and no labels."""
    return archive(_patient, "radiology-entities-es", "US", count, seed)


def _patient(rng: Random, date: datetime.date) -> Iterator[Study]:
    wording = load("ultrasound")
    site = weighted(rng, wording["sites"])
    organs = [
        organ["abnormal" if rng.random() < _ABNORMAL_SHARE else "normal"] for organ in wording["organs"]
    ]
    while True:
        described = [organs[0], *(organ for organ in organs[1:] if rng.random() > _SILENT_SHARE)]
        findings = site["joint"].join(Draft(rng, _measures(rng)).say(phrases) for phrases in described)
        text, spans = _unmarked(
            site["layout"].format(reason=Draft(rng, {}).say(wording["reasons"]), findings=findings)
        )
        yield Study(site["name"], date, text, {}, spans)
        if rng.random() > _RETURNING_SHARE:
            return
        date += datetime.timedelta(rng.randint(60, 400))


def _measures(rng: Random) -> dict[str, str]:
    space = pick(rng, [" ", " ", ""])

    def length(*millimetres: int) -> str:
        in_centimetres = rng.random() < 0.3
        numbers = [
            f"{each / 10:.1f}".replace(".", ",") if in_centimetres else str(each) for each in millimetres
        ]
        return f"<M {f'{space}x{space}'.join(numbers)}{space}<B {'cm' if in_centimetres else 'mm'}>>"

    return {
        "long": length(rng.randint(85, 135)),
        "other_long": length(rng.randint(85, 125)),
        "thin": length(rng.randint(3, 9)),
        "size": length(*(rng.randint(5, 30) for _ in range(rng.randint(1, 3)))),
        "volume": f"<M {rng.randint(40, 350)}{space}<B {pick(rng, ['cc', 'ml'])}>>",
    }


def _unmarked(marked: str) -> tuple[str, tuple[Span, ...]]:
    types = load("ultrasound")["types"]
    text, spans = "", []
    # For each entity that is open: its type, and where its ranges start and end.
    opened: list[tuple[str, list[int]]] = []
    for piece in _MARK.split(marked):
        if piece.startswith("<"):
            opened.append((types[piece[1]], [len(text)]))
        elif piece == "~":
            opened[-1][1].append(len(text))
        elif piece == ">":
            label, edges = opened.pop()
            spans.append(Span(tuple(zip(edges[::2], [*edges[1::2], len(text)], strict=True)), label))
        else:
            text += piece
    return text, tuple(sorted(spans))
