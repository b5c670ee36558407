"""Mammograms in French. A patient has a story, with or without breast surgery, which a site words its way."""

import datetime
import unicodedata
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from mlcore.records import Record
from mlcore.scheme import ABSENT, PRESENT
from mlcore.synthetic.archive import Study, archive, weighted
from mlcore.synthetic.phrases import Draft, load, pick

_FRENCH = {"right": ("droit", "droite"), "left": ("gauche", "gauche")}
_TEMPLATE_SHARE = 0.3


def mammography_reports(count: int, seed: int = 0, *, distinct: bool = False) -> list[Record]:
    """Reports labelled in `breast-surgery-fr`. With `distinct`, no template is used and few texts repeat."""
    return archive(partial(_patient, distinct=distinct), "breast-surgery-fr", "MG", count, seed)


def _patient(rng: Random, date: datetime.date, distinct: bool) -> Iterator[Study]:
    wording = load("mammography")
    site, story = weighted(rng, wording["sites"]), weighted(rng, wording["stories"])
    side, other = rng.sample(list(_FRENCH), 2)
    operated = {"one": side, "both": "both"}.get(story.get("sides", ""))
    labels = {"surgery": PRESENT, "side": operated} if operated else {"surgery": ABSENT}
    slots: dict[str, Any] = {
        "side": _FRENCH[side][0],
        "side_f": _FRENCH[side][1],
        "other_f": _FRENCH[other][1],
        "year": date.year - rng.randint(3, 20),
        "age": rng.randint(45, 74),
        "relative_age": rng.randint(38, 70),
        "quadrant": pick(rng, wording["quadrants"]),
        "type": pick(rng, "ABBBCCD"),
        "interval": "un an" if "reasons" in story else "deux ans",
    }
    history = Draft(rng, slots).say(story["history"])
    while True:
        draft = Draft(rng, slots | {"mm": rng.randint(5, 22)})
        if (
            not (distinct or operated or "trace" in story or "lesion" in story)
            and rng.random() < _TEMPLATE_SHARE
        ):
            text = draft.say(site["templates"])
        else:
            text = _in_house_style(_write(draft, site, story, history, side, distinct), site)
        yield Study(site["name"], date, text, labels)
        if "lesion" in story or rng.random() > 0.3:
            return
        date += datetime.timedelta(rng.randint(350, 420))
        slots["age"] += 1


def _write(
    draft: Draft, site: dict[str, Any], story: dict[str, Any], history: str, side: str, distinct: bool
) -> str:
    wording = load("mammography")
    breasts, classes = {}, {}
    for breast in _FRENCH:
        breasts[breast], classes[breast] = _breast(draft, story, is_story_side=breast == side)
    lines = [f"Sein {_FRENCH[breast][0]} : {text[0].lower()}{text[1:]}" for breast, text in breasts.items()]
    lines += draft.maybe(0.5, wording["closing"])
    graded = ", ".join(f"ACR {acr} à {_FRENCH[breast][1]}" for breast, acr in classes.items() if acr)
    conclusion = f"{graded}. {draft.say(wording['advice'][max(classes.values())])}"
    if distinct:
        dose = f"{draft.rng.uniform(0.9, 2.9):.2f}".replace(".", ",")
        draft.slots |= {"dose": dose, "thickness": draft.rng.randint(30, 85)}
        conclusion += f"\n{draft.say(wording['measurements'])}"
    sections = {
        "reason": draft.say(story.get("reasons", wording["reasons"])),
        "history": history,
        "technique": draft.say(wording["technique"]),
        "density": draft.say(wording["density"]),
        "findings": " ".join(lines),
        "lines": "\n".join(lines),
        "conclusion": conclusion,
    }
    return str(site["layout"].format_map(draft.slots | breasts | sections))


def _breast(draft: Draft, story: dict[str, Any], is_story_side: bool) -> tuple[str, int]:
    """What is said of one breast, and its ACR class: 0 where there is no breast to class."""
    wording = load("mammography")
    has_trace = "trace" in story and (is_story_side or story.get("sides") == "both")
    sentences = [draft.say(story["trace"])] if has_trace else []
    if has_trace and story.get("removed"):
        return sentences[0], 0
    if is_story_side and "lesion" in story:
        lesion = wording[story["lesion"]]
    else:
        lesion = weighted(draft.rng, wording["lesions"])
    if lesion["says"] or not sentences:
        sentences.append(draft.say(lesion["says"] or wording["clear"]))
    return " ".join(sentences), max(lesion["acr"], 2 if has_trace else 1)


def _in_house_style(text: str, site: dict[str, Any]) -> str:
    for words, short in site.get("shorthand", {}).items():
        text = text.replace(words, short)
    if site.get("capitals"):
        return (
            unicodedata.normalize("NFD", text.upper().replace("Œ", "OE")).encode("ascii", "ignore").decode()
        )
    return text.replace("..", ".")
