"""A gazetteer in a folder: one JSON file, and a copy of each terminology."""

import json
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from mlcore.errors import Refusal
from mlcore.scheme import Scheme
from mlcore.spans.gazetteer.finder import Tally, Use
from mlcore.spans.gazetteer.gazetteer import Gazetteer
from mlcore.spans.gazetteer.lexicon import Coded, Lexicon
from mlcore.spans.phrases import phrasing
from mlcore.spans.terminology import read_terminology, write_terminology

# It stands for the whole folder of a span model.
VERSION = 1
FILE = "gazetteer.json"
_KEPT_IN_MEMORY = 4


def save_gazetteer(gazetteer: Gazetteer, folder: Path) -> None:
    files, lexicons = gazetteer.terminology_files, gazetteer.lexicons
    for name, label in {name: label for label, name in files.items()}.items():
        write_terminology(lexicons[label].terminology, folder / name)
    stored = {
        "version": VERSION,
        "marked": gazetteer.marked,
        "tallies": sorted([*use, *tally] for use, tally in gazetteer.tallies.items()),
        "terminologies": files,
        "coded": {
            label: {key: asdict(coded) for key, coded in lexicon.gold.items()}
            for label, lexicon in lexicons.items()
        },
    }
    (folder / FILE).write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")


def load_gazetteer(folder: Path, scheme: Scheme) -> Gazetteer:
    """From the folder of a span model. It needs no torch, and is kept for the next call."""
    try:
        return _load(folder.resolve(), (folder / FILE).stat().st_mtime_ns, scheme.language)
    except (OSError, ValueError, LookupError, TypeError):
        raise Refusal(f"{folder} has no readable {FILE}. Copy the model again, or train it again.") from None


@lru_cache(_KEPT_IN_MEMORY)
def _load(folder: Path, _written: int, language: str) -> Gazetteer:
    stored = json.loads((folder / FILE).read_bytes())
    if stored["version"] != VERSION:
        raise Refusal(
            f"The entity model in {folder} has format version {stored['version']}, and this Goldread reads "
            f"version {VERSION}. Use the Goldread that wrote it, or train it again."
        )
    lexicons = {
        label: Lexicon(
            read_terminology(folder / Path(name).name, language),
            {key: Coded(**coded) for key, coded in stored["coded"][label].items()},
            phrasing(language),
        )
        for label, name in stored["terminologies"].items()
    }
    tallies = {Use(*row[:-2]): Tally(*row[-2:]) for row in stored["tallies"]}
    return Gazetteer(language, stored["marked"], tallies, lexicons)
