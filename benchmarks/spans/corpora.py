"""The public corpora with entities, each with its scheme."""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path

from mlcore.formats import ReadOptions, read_records
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme, build_scheme

NAMES = ("quaero", "nubes", "codiesp")
_QUAERO_TYPES = ("anat", "chem", "devi", "diso", "geog", "livb", "objc", "phen", "phys", "proc")
_RELATIONS = {"relations-en": [{"key": "result_of", "from": ["result"], "to": ["test"]}]}
_ONE_HELD_OUT_IN = 5


@dataclass(frozen=True)
class Corpus:
    scheme: Scheme
    # The published training split is these two together. Tune on them, and leave `test` for the last run.
    train: list[Record]
    held_out: list[Record]
    test: list[Record]

    def parts(self, final: bool) -> tuple[list[Record], list[Record]]:
        """What to learn from, and what to score."""
        return (self.train + self.held_out, self.test) if final else (self.train, self.held_out)


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds the corpora")
    arguments.add_argument("--held-out", action="store_true", help="score a fifth of train, and not test")
    return arguments


def load(name: str, data: Path) -> Corpus:
    scheme = _scheme(name, data)
    records = read_records([data / f"{name}.jsonl"], ReadOptions(gold=True), scheme)
    published = [record for record in records if record.split != TEST]
    random.Random(0).shuffle(published)
    # Sites differ (QUAERO has long leaflets and short titles), so each gives its share.
    published.sort(key=lambda record: record.site)
    train = [record for at, record in enumerate(published) if at % _ONE_HELD_OUT_IN != 2]
    return Corpus(
        scheme, train, published[2::_ONE_HELD_OUT_IN], [one for one in records if one.split == TEST]
    )


def _scheme(name: str, data: Path) -> Scheme:
    language, types = {
        "quaero": ("fr", [{"key": key} for key in _QUAERO_TYPES]),
        "nubes": (
            "es",
            [{"key": "negation", "finds": "negations"}, {"key": "uncertainty", "finds": "hedges"}],
        ),
        "codiesp": ("es", [{"key": "diagnosis", "codes": str((data / "icd10cm.csv").resolve())}]),
        "relations-en": ("en", [{"key": "result"}, {"key": "test"}]),
    }[name]
    fields = {"name": name, "language": language, "ignore_sections": [], "spans": types}
    return build_scheme(fields | {"relations": _RELATIONS.get(name, [])})
