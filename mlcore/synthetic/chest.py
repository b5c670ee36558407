"""Chest radiographs in English. A patient's condition shows as findings, which a site words its way."""

import datetime
from collections.abc import Iterator
from functools import cache, partial
from random import Random
from typing import Any

from mlcore.records import Record
from mlcore.scheme import ABSENT
from mlcore.synthetic.archive import Study, archive, weighted
from mlcore.synthetic.phrases import Draft, load, parse, pick

_PARTS = ("devices", "lungs", "pleura", "heart", "bones")


def chest_xray_reports(
    count: int, seed: int = 0, *, distinct: bool = False, shifting: bool = False
) -> list[Record]:
    """Reports labelled in `chest-xray-en`. With `distinct`, no template is used and few texts repeat.

    With `shifting`, the mix of conditions differs by year and by site.
    """
    patient = partial(_patient, distinct=distinct, shifting=shifting)
    return archive(patient, "chest-xray-en", "CXR", count, seed)


def _patient(rng: Random, date: datetime.date, distinct: bool, shifting: bool) -> Iterator[Study]:
    site = weighted(rng, load("chest_sites")["sites"])
    story = load("chest_conditions")
    condition = weighted(rng, _case_mix(site["name"], date.year) if shifting else story["conditions"])
    acute, lasting = _draw(rng, condition.get("acute", {})), _draw(rng, condition.get("lasting", {}))
    lasting += _draw(rng, story["incidental"])
    slots = _body(rng)
    resolved: list[str] = []
    while True:
        draft = Draft(rng, slots)
        is_first = "prior" not in slots
        reasons = condition["reasons"] if is_first else condition.get("returns", story["returns"])
        text = _write(draft, site, reasons, list(dict.fromkeys(acute + lasting)), resolved, distinct)
        yield Study(site["name"], date, text, draft.labels)
        if rng.random() > (0.45 if acute else 0.2):
            return
        slots["prior"] = date.strftime(site["dates"])
        date += datetime.timedelta(rng.randint(2, 40) if acute else rng.randint(90, 300))
        resolved, acute = (acute, []) if rng.random() < 0.55 else ([], acute)


@cache
def _case_mix(site: str, year: int) -> list[dict[str, Any]]:
    return [
        it | {"weight": it["weight"] * it.get("times", {}).get(site, 1) * it.get("times", {}).get(year, 1)}
        for it in load("chest_conditions")["conditions"]
    ]


def _draw(rng: Random, chances: dict[str, float]) -> list[str]:
    return [pick(rng, names.split("|")) for names, chance in chances.items() if rng.random() < chance]


def _body(rng: Random) -> dict[str, Any]:
    """What stays the same between one patient's sentences and studies."""
    side, other = pick(rng, (("left", "right"), ("right", "left")))
    lobe, zone = pick(rng, (("upper", "upper"), ("lower", "lower"), ("lower", "lower")))
    return {
        "side": side,
        "other": other,
        "lobe": f"{side} {lobe} lobe",
        "zone": f"{side} {zone} zone",
        "size": pick(rng, ("small", "small", "moderate", "large")),
        "degree": pick(rng, ("mild", "mild", "moderate", "marked")),
        "rib": pick(rng, ("fourth", "fifth", "sixth", "seventh", "eighth")),
        "mm": pick(rng, range(5, 24)),
        "cm": pick(rng, range(32, 75)) / 10,
        "age": pick(rng, range(34, 90)),
        "days": pick(rng, range(2, 15)),
    }


def _write(
    draft: Draft,
    site: dict[str, Any],
    reasons: list[str],
    found: list[str],
    resolved: list[str],
    distinct: bool,
) -> str:
    common = load("chest_sites")
    if not (found or resolved or distinct) and draft.rng.random() < site["template_share"]:
        return draft.say(site["templates"])
    is_first = "prior" not in draft.slots
    parts = _describe(draft, found, resolved)
    if distinct:
        parts["heart"].append(_measure(draft))
    conclusions = _conclude(draft, found, resolved)
    sections = {part: " ".join(sentences) for part, sentences in parts.items()}
    if not sections["devices"] and "{devices}" in site["layout"]:
        sections["devices"] = draft.say(common["no_devices"])
    sentences = [sentence for part in site.get("order", _PARTS) for sentence in parts[part]]
    numbered = [f"{number}. {line}" for number, line in enumerate(conclusions, 1)]
    text: str = site["layout"].format_map(
        sections
        | {
            "bones": sections["bones"] or "Unremarkable.",
            "reason": " ".join([draft.say(reasons), *draft.maybe(0.08, common["background"])]),
            "view": draft.say(common["bedside_views" if parts["devices"] else "views"]),
            "comparison": draft.say(common["no_prior" if is_first else "prior"]),
            "findings": " ".join(sentences),
            "lines": "\n".join(sentences),
            "impression": " ".join(conclusions),
            "numbered": "\n".join(numbered if len(numbered) > 1 else conclusions),
        }
    )
    return text.upper() if site.get("capitals") else text


def _describe(draft: Draft, found: list[str], resolved: list[str]) -> dict[str, list[str]]:
    findings, normal = load("chest_findings"), load("chest_normal")
    positive = {key for name in found for key in _may_state(name)}
    parts: dict[str, list[str]] = {part: [] for part in _PARTS}
    for name in found:
        parts[findings[name]["part"]].append(draft.say(findings[name]["says"]))
    abnormal = {part for part in _PARTS if parts[part]}
    for name in resolved:
        if "resolved" in findings[name]:
            parts[findings[name]["part"]] += draft.maybe(0.9, findings[name]["resolved"], positive)
    covered = positive | draft.labels.keys()  # what has resolved is not denied a second time
    for part, wording in normal["parts"].items():
        if part in abnormal:
            parts[part] += draft.maybe(0.55, wording["otherwise"], covered)
        else:
            parts[part] += draft.maybe(wording["chance"], wording["normal"], covered)
            parts[part] += draft.maybe(0.03, wording["asides"], covered)
    return parts


def _conclude(draft: Draft, found: list[str], resolved: list[str]) -> list[str]:
    findings, normal = load("chest_findings"), load("chest_normal")
    lines = [draft.say(findings[name]["concludes"]) for name in found if "concludes" in findings[name]]
    if lines:
        return lines + draft.maybe(0.7 if "prior" in draft.slots and not resolved else 0, normal["unchanged"])
    positive = {key for name in found for key in _may_state(name)}
    lines = draft.maybe(
        1, normal["improved" if resolved else "nothing_acute" if found else "normal"], positive
    )
    return lines + draft.maybe(0.04, normal["advice"])


def _measure(draft: Draft) -> str:
    is_large = draft.labels.get("cardiomegaly", ABSENT) != ABSENT
    chest = pick(draft.rng, range(250, 340))
    heart = chest * pick(draft.rng, range(53, 64) if is_large else range(38, 50)) // 100
    draft.slots |= {"chest_mm": chest, "heart_mm": heart}
    return draft.say(load("chest_normal")["measurements"])


@cache
def _may_state(name: str) -> set[str]:
    """The labels that a finding's phrases can raise, and which the rest of the report must not deny."""
    finding = load("chest_findings")[name]
    stated = (parse(phrase)[1] for phrase in finding["says"] + finding.get("concludes", []))
    return {key for labels in stated for key, state in labels.items() if state != ABSENT}
