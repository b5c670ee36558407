"""What the de-identifier hides and keeps in marked cases, and what it takes from corpora with no names.

python -m benchmarks.deidentify tests/mlcore/deidentify/kinds-*.txt openi.jsonl
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlcore.deidentify import Deidentifier, archive_words
from mlcore.records import Record

SECRET = b"for the benchmark"


def marked_cases(path: Path) -> Iterator[tuple[str, str]]:
    """Each case's kind and text, in which «this» must go and ‹this› must stay."""
    kind = ""
    for line in path.read_text().splitlines():
        if line.startswith("#"):
            kind = line.lstrip("# ")
        else:
            yield kind, line.replace(r"\n", "\n").replace(r"\t", "\t")


def outcomes(hide: Deidentifier, marked: str) -> Iterator[tuple[str, str, bool]]:
    """For each mark: "hide" or "keep", its words, and whether that happened to every letter and digit."""
    text = re.sub("[«»‹›]", "", marked)
    gone = [bool(kind) for piece, kind in hide.preview(Record("1", text)).pieces for _ in piece]
    for number, mark in enumerate(re.finditer("«(.*?)»|‹(.*?)›", marked)):
        words, start = mark[0][1:-1], mark.start() - 2 * number
        fates = {gone[at] for at, character in enumerate(words, start) if character.isalnum()}
        yield "hide" if mark[1] else "keep", words, fates == {bool(mark[1])}


def score_cases(hide: Deidentifier, path: Path, verbose: bool) -> None:
    counts: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for kind, marked in marked_cases(path):
        for wish, words, is_met in outcomes(hide, marked):
            counts[kind][wish, is_met] += 1
            if verbose and not is_met:
                print(f"  should {wish} {words!r} in {marked!r}")
    for kind, count in [*counts.items(), (path.name, sum(counts.values(), Counter()))]:
        shares = (
            f"{wish} {count[wish, True]}/{count[wish, True] + count[wish, False]}"
            for wish in ("hide", "keep")
        )
        print(f"{kind}: {', '.join(shares)}")


def score_corpus(hide: Deidentifier, path: Path, split: str, verbose: bool) -> None:
    rows = map(json.loads, path.read_text().splitlines())
    records = [Record(row["id"], row["text"]) for row in rows if row["split"] == split]
    hide = replace(hide, archive_words=archive_words(records[:1000]))
    previews = list(map(hide.preview, records))
    gone = Counter(piece for preview in previews for piece, kind in preview.pieces if kind)
    likely = Counter(it.name for preview in previews for it in preview.likely_names)
    start = time.process_time()
    for record in records:
        hide.record(record)
    speed = len(records) / (time.process_time() - start)
    # Open-i's publishers put XXXX where they had found an identifier.
    removed = sum(count * len(re.findall(r"\b(?!X{4})\w+", piece)) for piece, count in gone.items())
    words = sum(len(re.findall(r"\w+", record.text)) for record in records)
    print(
        f"{path.name}, {split}: {removed:,} of {words:,} words removed; {speed:,.0f} reports a second; "
        f"{len(likely):,} likely names listed"
    )
    if verbose:
        print(f"  removed: {gone.most_common(100)}\n  listed: {likely.most_common(30)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="marked cases (.txt) or corpora (.jsonl)")
    parser.add_argument("--split", default="test")
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    parser.add_argument("--model", help="a name model, such as dslim/bert-base-NER")
    given = parser.parse_args()
    hide = Deidentifier(SECRET)
    if given.model:
        hide = hide.with_name_model(given.model)
    for path in given.files:
        if path.suffix == ".txt":
            score_cases(hide, path, given.verbose)
        else:
            score_corpus(hide, path, given.split, given.verbose)


if __name__ == "__main__":
    main()
