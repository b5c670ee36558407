"""What the de-identifier hides and keeps in marked cases, and what it takes from corpora with no names.

python -m benchmarks.deidentify tests/mlcore/deidentify/kinds-*.txt openi.jsonl
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlcore.deidentify import Deidentifier
from mlcore.records import Record

HIDE = Deidentifier(b"for the benchmark")


def marked_cases(path: Path) -> Iterator[tuple[str, str]]:
    """Each case's kind and text, in which «this» must go and ‹this› must stay."""
    kind = ""
    for line in path.read_text().splitlines():
        if line.startswith("#"):
            kind = line.lstrip("# ")
        else:
            yield kind, line.replace(r"\n", "\n").replace(r"\t", "\t")


def outcomes(marked: str) -> Iterator[tuple[str, str, bool]]:
    """For each mark: "hide" or "keep", its words, and whether that happened to every letter and digit."""
    text = re.sub("[«»‹›]", "", marked)
    gone = [bool(kind) for piece, kind in HIDE.preview(Record("1", text)).pieces for _ in piece]
    for number, mark in enumerate(re.finditer("«(.*?)»|‹(.*?)›", marked)):
        words, start = mark[0][1:-1], mark.start() - 2 * number
        fates = {gone[at] for at, character in enumerate(words, start) if character.isalnum()}
        yield "hide" if mark[1] else "keep", words, fates == {bool(mark[1])}


def score_cases(path: Path, verbose: bool) -> None:
    counts: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for kind, marked in marked_cases(path):
        for wish, words, is_met in outcomes(marked):
            counts[kind][wish, is_met] += 1
            if verbose and not is_met:
                print(f"  should {wish} {words!r} in {marked!r}")
    for kind, count in [*counts.items(), (path.name, sum(counts.values(), Counter()))]:
        shares = (
            f"{wish} {count[wish, True]}/{count[wish, True] + count[wish, False]}"
            for wish in ("hide", "keep")
        )
        print(f"{kind}: {', '.join(shares)}")


def score_corpus(path: Path, split: str, verbose: bool) -> None:
    rows = map(json.loads, path.read_text().splitlines())
    records = [Record(row["id"], row["text"]) for row in rows if row["split"] == split]
    start = time.process_time()
    gone = Counter(piece for record in records for piece, kind in HIDE.preview(record).pieces if kind)
    middle = time.process_time()
    for record in records:
        HIDE.record(record)
    speed = len(records) / (time.process_time() - middle)
    # Open-i's publishers put XXXX where they had found an identifier.
    removed = sum(count * len(re.findall(r"\b(?!X{4})\w+", piece)) for piece, count in gone.items())
    words = sum(len(re.findall(r"\w+", record.text)) for record in records)
    print(
        f"{path.name}, {split}: {removed:,} of {words:,} words removed; {speed:,.0f} reports a second; "
        f"the first pass, with previews, took {middle - start:.1f} s"
    )
    if verbose:
        print(gone.most_common())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="marked cases (.txt) or corpora (.jsonl)")
    parser.add_argument("--split", default="test")
    parser.add_argument("--verbose", action="store_true", help="list the mistakes")
    given = parser.parse_args()
    for path in given.files:
        if path.suffix == ".txt":
            score_cases(path, given.verbose)
        else:
            score_corpus(path, given.split, given.verbose)


if __name__ == "__main__":
    main()
