"""Chest CT in English, of patients whose nodules stay or grow, and who come back for follow-up or do not."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from mlcore.annotation import Finding
from mlcore.records import Record
from mlcore.scheme import AXES, CHANGE, DEGREE, INTERVAL, PRESENT, PRIOR_SIZE, SIDE, SIZE, ZONE, Value
from mlcore.synthetic.archive import Study, archive, weighted
from mlcore.synthetic.phrases import load, parse, pick
from mlcore.text import Range

_SLOT = re.compile(r"{(\w+)}")
_MARK = re.compile(r"<(\d+) ([^>]*)>")
_NODULES = (0, 0, 0, 1, 1, 1, 1, 2, 2, 3)
# In mm, from one study to the next.
_GROWTH = (0, 0, 0, 0, 0, 0, 2, 3, 4, -2)
_NEW_SHARE, _MISSED_SHARE, _UNPROMPTED_SHARE, _SAID_SHARE = 0.12, 0.22, 0.15, 0.5
_MOST_STUDIES = 5
_DAYS_A_MONTH = 30.4

# By slot: its words, and the details that they give.
Slots = Mapping[str, tuple[str, Mapping[str, Value]]]


def chest_ct_reports(count: int, seed: int = 0) -> list[Record]:
    """Reports with gold labels and findings in `chest-ct-en`. Most patients have several."""
    return archive(_patient, "chest-ct-en", "CT", count, seed)


@dataclass(frozen=True)
class _Nodule:
    lobe: dict[str, Any]
    density: dict[str, Any]
    size: int
    growth: int
    # A change, or "first" on a patient's first study.
    story: str
    prior: int = 0

    def later(self) -> "_Nodule":
        size = max(self.size + self.growth, 3)
        story = "stable" if size == self.size else "larger" if size > self.size else "smaller"
        return replace(self, size=size, prior=self.size, story=story)

    @property
    def category(self) -> str:
        """Roughly as Lung-RADS has it."""
        if self.density["key"] == "calcified":
            return "1"
        if self.story in ("stable", "smaller") or self.density["key"] == "ground_glass":
            return "2"
        if self.size >= 15 or (self.story == "larger" and self.size >= 8):
            return "4B"
        return "4A" if self.size >= 8 or self.story == "larger" else "3" if self.size >= 6 else "2"


@dataclass
class _Report:
    """Its findings have the details that its phrases give, so text and truth cannot part."""

    rng: Random
    labels: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def say(self, phrases: Sequence[str], slots: Slots | None = None, about: int | None = None) -> str:
        wordings, labels = parse(pick(self.rng, phrases))
        self.labels = labels | self.labels
        wording, given = pick(self.rng, wordings), slots or {}
        if about is not None:
            details = dict(self.findings[about].details)
            for name in _SLOT.findall(wording):
                details |= given[name][1]
            self.findings[about] = replace(self.findings[about], details=details)
        sentence = _SLOT.sub(lambda slot: given[slot[1]][0], wording)
        return (sentence[:1].upper() + sentence[1:]).replace("<", f"<{about} ")

    def add(self, label: str, **details: Value) -> int:
        self.labels[label] = PRESENT
        self.findings.append(Finding(label, details=details))
        return len(self.findings) - 1

    def unmarked(self, marked: str) -> tuple[str, tuple[Finding, ...]]:
        text, *rest = _MARK.split(marked)
        ranges: list[list[Range]] = [[] for _ in self.findings]
        for number, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            ranges[int(number)].append((len(text), len(text) + len(words)))
            text += words + after
        found = (replace(it, ranges=tuple(own)) for it, own in zip(self.findings, ranges, strict=True) if own)
        return text, tuple(sorted(found, key=lambda it: it.ranges))


def _patient(rng: Random, date: datetime.date) -> Iterator[Study]:
    wording = load("chest_ct")
    site = weighted(rng, wording["sites"])
    nodules: list[_Nodule] = []
    for _ in range(pick(rng, _NODULES)):
        nodules.append(_new_nodule(rng, nodules, "first"))
    lasting = {it["label"]: rng.random() < it["share"] for it in wording["others"] if it.get("lasts")}
    earlier = None
    for _ in range(_MOST_STUDIES):
        report = _Report(rng)
        body, impression = _nodules(report, nodules, site)
        body += _others(report, lasting, site)
        advice, months = _advice(report, nodules, site)
        marked = site["layout"].format(
            reason=report.say(wording["later_reasons" if earlier and nodules else "reasons"]),
            comparison=f"CT of {earlier:%d %B %Y}." if earlier else "None.",
            findings=site["joint"].join(body),
            impression=site["joint"].join(impression + advice),
        )
        text, findings = report.unmarked(marked)
        yield Study(site["name"], date, text, report.labels, findings=findings)
        if rng.random() < (_MISSED_SHARE if months else 1 - _UNPROMPTED_SHARE):
            return
        earlier = date
        date += datetime.timedelta(round((months or 14) * _DAYS_A_MONTH * rng.uniform(0.9, 1.35)))
        nodules = [nodule.later() for nodule in nodules]
        if rng.random() < _NEW_SHARE and len(nodules) < len(wording["lobes"]):
            nodules.append(_new_nodule(rng, nodules, "new"))


def _new_nodule(rng: Random, others: list[_Nodule], story: str) -> _Nodule:
    wording = load("chest_ct")
    lobe = weighted(rng, [it for it in wording["lobes"] if all(it is not other.lobe for other in others)])
    density = weighted(rng, wording["densities"])
    growth = 0 if density["key"] == "calcified" else pick(rng, _GROWTH)
    return _Nodule(lobe, density, 3 + min(int(rng.expovariate(1 / 4)), 11), growth, story)


def _nodules(report: _Report, nodules: list[_Nodule], site: dict[str, Any]) -> tuple[list[str], list[str]]:
    """Their sentences in the findings, and the one in the impression."""
    wording, rng = load("chest_ct"), report.rng
    if not nodules:
        return [report.say(wording["nodule"]["none"])], [report.say(wording["nothing"])]
    body, impression = [], []
    worst = max(nodules, key=lambda it: (it.category, it.size))
    for nodule in nodules:
        axes = (
            (nodule.size, nodule.size - rng.randint(1, 2)) if nodule.size > 6 and rng.random() < 0.4 else None
        )
        slots: Slots = {
            "lobe": _lobe(rng, nodule.lobe),
            "size": _size(axes or (nodule.size,), site),
            "prior": (_size((nodule.prior,), site)[0], {PRIOR_SIZE: nodule.prior}),
            "density": (nodule.density["name"], {"density": nodule.density["key"]}),
            "series": (str(rng.randint(2, 6)), {}),
            "image": (str(rng.randint(12, 240)), {}),
            "distance": (f"{rng.randint(1, 3)} cm", {}),
        }
        about = report.add("nodule", **({} if nodule.story == "first" else {CHANGE: nodule.story}))
        body.append(site.get("bullet", "") + report.say(wording["nodule"][nodule.story], slots, about))
        if nodule is worst:
            impression.append(report.say(wording["nodule"]["retold"][nodule.story], slots, about))
    return body, impression


def _others(report: _Report, lasting: dict[str, bool], site: dict[str, Any]) -> list[str]:
    wording, rng = load("chest_ct"), report.rng
    sentences = []
    for other in wording["others"]:
        if lasting.get(other["label"], rng.random() < other["share"]):
            degree, side = pick(rng, other.get("degrees", [""])), pick(rng, ["left", "right"])
            slots: Slots = {
                "degree": (degree, {DEGREE: degree}),
                "side": (side, {SIDE: side}),
                "lobe": _lobe(rng, weighted(rng, wording["lobes"])),
                "size": _size((rng.randint(*other.get("sizes", (0, 0))),), site),
            }
            sentences.append(report.say(other["present"], slots, report.add(other["label"])))
        elif rng.random() < _SAID_SHARE:
            sentences.append(report.say(other["otherwise"]))
    return [*sentences, report.say(wording["asides"])]


def _advice(report: _Report, nodules: list[_Nodule], site: dict[str, Any]) -> tuple[list[str], int]:
    """The category and the recommendation, and the months until the next CT is due, or 0."""
    wording, rng = load("chest_ct"), report.rng
    category = max((it.category for it in nodules), default="1")
    sentences = []
    if site.get("screens"):
        report.labels["lung_rads"] = category
        sentences.append(report.say(wording["categories"], {"category": (category, {})}))
    if category == "4B":
        test = pick(rng, ["pet_ct", "biopsy"])
        return [*sentences, report.say(wording["follow_up"][test], {}, report.add("follow_up", test=test))], 0
    months = {"4A": 3, "3": 6}.get(category, 12)
    if months == 12 and not site.get("screens") and (category == "1" or rng.random() < 0.4):
        return [report.say(wording["follow_up"]["none"])] if nodules else [], 0
    when = "1 year" if months == 12 and rng.random() < 0.3 else f"{months} months"
    about = report.add("follow_up", test="ct")
    advice = report.say(wording["follow_up"]["ct"], {"months": (when, {INTERVAL: months})}, about)
    return [*sentences, advice], months


def _lobe(rng: Random, lobe: dict[str, Any]) -> tuple[str, dict[str, Value]]:
    return pick(rng, lobe["names"]), {SIDE: lobe["side"], ZONE: lobe["zone"]}


def _size(axes: tuple[int, ...], site: dict[str, Any]) -> tuple[str, dict[str, Value]]:
    unit, scale = ("cm", 10) if site.get("centimetres") else ("mm", 1)
    return f"{' x '.join(f'{it / scale:g}' for it in axes)} {unit}", {SIZE: axes[0], AXES: axes}
