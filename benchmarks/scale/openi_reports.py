"""Any number of distinct reports, made from Open-i's sentences.

Each is one of Open-i's reports, with some of the findings' sentences of uncoded reports put in at random. So
the report's codes still hold, and serve as its gold.
"""

import json
import os
import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path

from mlcore.records import Record
from mlcore.scheme import PRESENT

# The folder that holds openi.jsonl.
DATA = Path(os.environ.get("GOLDREAD_BENCHMARK_DATA", "../shared/data"))
_SENTENCE_END = re.compile(r"(?<=\.) +")
_FINDINGS = "FINDINGS: "
_SITES = ("North", "South", "East", "West", "Central")
_ADDED, _REPORTS_PER_PATIENT, _FIRST_DAY, _DAYS = 3, 3, date(2015, 1, 1), 3650


def reports(data: Path = DATA, seed: int = 0) -> Iterator[Record]:
    """Endless, and no two have the same text. Each has a site, a patient, a date and labels."""
    with (data / "openi.jsonl").open(encoding="utf-8") as lines:
        sources = [(*_around_findings(it["text"]), it["labels"]) for it in map(json.loads, lines)]
    plain = [it for _, own, _, labels in sources if PRESENT not in labels.values() for it in own]
    draw, seen = random.Random(seed), set[int]()
    for number in count():
        while True:
            before, own, after, labels = draw.choice(sources)
            sentences = own.copy()
            for sentence in draw.choices(plain, k=_ADDED):
                sentences.insert(draw.randint(0, len(sentences)), sentence)
            if hash(text := f"{before}{_FINDINGS}{' '.join(sentences)}{after}") not in seen:
                break
        seen.add(hash(text))
        patient, day = number // _REPORTS_PER_PATIENT, _FIRST_DAY + timedelta(draw.randrange(_DAYS))
        yield Record(f"R{seed}-{number}", text, draw.choice(_SITES), f"P{seed}-{patient}", day, labels=labels)


def write(path: Path, stop: int, start: int = 0, *, data: Path = DATA, seed: int = 0) -> Path:
    """A JSONL file of the reports from `start` to `stop`. Import it with --gold to bring their labels."""
    with path.open("w", encoding="utf-8") as out:
        for it in islice(reports(data, seed), start, stop):
            row = {"id": it.id, "text": it.text, "site": it.site, "patient": it.patient, "date": str(it.date)}
            out.write(f"{json.dumps(row | {'labels': it.labels})}\n")
    return path


def _around_findings(text: str) -> tuple[str, list[str], str]:
    """What comes before the findings, their sentences, and what comes after."""
    before, heading, rest = text.partition(_FINDINGS)
    if not heading:
        before, heading, rest = text.partition("IMPRESSION: ")
        return (before, [], f"\n{heading}{rest}") if heading else (f"{text}\n", [], "")
    findings, line_end, after = rest.partition("\n")
    return before, _SENTENCE_END.split(findings), line_end + after
