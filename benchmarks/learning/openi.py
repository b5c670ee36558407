"""The Open-i corpus, schemes for its 13 labels, and its score."""

import argparse
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from sklearn.metrics import f1_score

from mlcore.formats import ReadOptions, read_records
from mlcore.records import TEST, Record
from mlcore.scheme import ABSENT, PRESENT, Scheme, build_scheme, load_scheme

KEYS = (
    "atelectasis", "cardiomegaly", "effusion", "infiltration", "mass", "nodule", "pneumonia",
    "pneumothorax", "consolidation", "edema", "emphysema", "fibrosis", "pleural_thickening",
)  # fmt: skip
# The built-in terms; each label's name as its term; no terms; no terms and a title that says nothing.
TERMS = ("full", "names", "none", "untitled")


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds openi.jsonl")
    arguments.add_argument(
        "--hedged", choices=(PRESENT, ABSENT), default=PRESENT, help="what a hedge counts as"
    )
    return arguments


def flags(hedged: str = PRESENT, terms: str = TERMS[0]) -> Scheme:
    """The corpus knows only `present` and `absent`, so its labels are flags."""
    builtin, labels = load_scheme("chest-xray-en").by_key, []
    for number, key in enumerate(KEYS):
        sited = builtin[key]
        while sited.parent and not sited.other_sites:
            sited = builtin[sited.parent]
        wording: dict[str, dict[str, object]] = {
            "full": {
                "terms": builtin[key].terms,
                "except": builtin[key].exceptions,
                "sites": sited.sites,
                "other_sites": sited.other_sites,
            },
            "names": {"terms": [key.replace("_", " ")]},
            "none": {},
            "untitled": {"title": f"L{number}"},
        }
        labels.append({"key": key, "kind": "flag", "uncertain_as": hedged, **wording[terms]})
    return build_scheme({"name": "openi", "labels": labels})


def read(data: Path) -> list[Record]:
    return read_records([data / "openi.jsonl"], ReadOptions(gold=True), flags())


def score(records: Sequence[Record], said: Mapping[str, Mapping[str, str]]) -> str:
    """Micro and macro F1 of `present` on the test split. `said` is by report id."""
    test = [record for record in records if record.split == TEST]
    truth = [[(record.labels or {})[key] == PRESENT for key in KEYS] for record in test]
    given = [[said[record.id][key] == PRESENT for key in KEYS] for record in test]
    micro, macro = (f1_score(truth, given, average=mean, zero_division=0) for mean in ("micro", "macro"))
    return f"micro {micro:.3f}, macro {macro:.3f}"


def load() -> str:
    """Times mean little without it."""
    return f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
