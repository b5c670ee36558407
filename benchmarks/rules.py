"""The rule labeler beside medspaCy: chest X-ray labels, speed, and context in three languages.

pip install -r benchmarks/requirements.txt
python -m benchmarks.rules --data ../shared/data
"""

import argparse
import gc
import os
import statistics
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from benchmarks.mentions import Row, is_held_out, read_rows
from benchmarks.rules_peer import LANGUAGES, ContextPeer, LabelPeer
from mlcore.rules import RuleLabeler
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, Scheme, build_scheme, load_scheme

Labels = dict[str, str]

# Open-i's coders took these for atelectasis. A radiologist, and so the built-in scheme, calls them uncertain.
OPENI_HABITS = {
    "atelectasis": ("atelecta* (or|and/or|versus|vs) ... scar", "scar (or|and/or|versus|vs) ... atelecta*")
}


def with_openi_habits(scheme: Scheme) -> Scheme:
    fields = scheme.model_dump(by_alias=True)
    for label in fields["labels"]:
        label["terms"] += OPENI_HABITS.get(label["key"], ())
    return build_scheme(fields)


def f1(pairs: Iterable[tuple[bool, bool]]) -> float:
    counts = [(gold and found, gold + found) for gold, found in pairs]
    return 2 * sum(hit for hit, _ in counts) / max(sum(either for _, either in counts), 1)


def state_f1(state: str, rows: Sequence[Row], found: Sequence[str]) -> float:
    return f1((row["state"] == state, answer == state) for row, answer in zip(rows, found, strict=True))


def micro_and_macro(scored: Sequence[tuple[Labels, Labels]], positive: Collection[str]) -> str:
    columns = [
        [(gold[key] == PRESENT, found[key] in positive) for gold, found in scored] for key in scored[0][0]
    ]
    micro = f1(pair for column in columns for pair in column)
    return f"{micro:.3f} / {statistics.mean(map(f1, columns)):.3f}"


def one_pass(label: Callable[[str], Labels], texts: Sequence[str]) -> tuple[list[Labels], float]:
    """The labels, and reports per second of processor time, which other work disturbs less than the clock."""
    # Neither labeler should pay for collecting the other's objects.
    gc.collect()
    gc.freeze()
    started = time.process_time()
    found = [label(text) for text in texts]
    return found, len(texts) / (time.process_time() - started)


def report_chest(rows: Sequence[Row], split: str) -> None:
    scheme = load_scheme("chest-xray-en")
    texts = [row["text"] for row in rows]
    labeler = RuleLabeler(scheme)
    ours, our_speed = one_pass(lambda text: labeler.label(text).labels, texts)
    phrases = {
        text[slice(*mention.range)].lower(): mention.label
        for text in texts
        for mention in labeler.label(text).mentions
        # A phrase with its negation inside, such as "heart is not enlarged", is no term.
        # Nor is a wording that denies a label.
        if (mention.cue or mention.state != ABSENT)
        and not (mention.cue and mention.range[0] < mention.cue[0] < mention.range[1])
    }
    theirs, their_speed = one_pass(LabelPeer(scheme, phrases).label, texts)
    for hedges, positive in (("absent", [PRESENT]), ("present", [PRESENT, UNCERTAIN])):
        scores = [
            micro_and_macro(
                [
                    (row["labels"], labels)
                    for row, labels in zip(rows, found, strict=True)
                    if row["split"] == split
                ],
                positive,
            )
            for found in (ours, theirs)
        ]
        show(f"Open-i {split}, micro / macro F1, hedged counts as {hedges}", *scores)
    habitual = RuleLabeler(with_openi_habits(scheme))
    scored = [(row["labels"], habitual.label(row["text"]).labels) for row in rows if row["split"] == split]
    show('The first row, with "atelectasis or scarring" as present', micro_and_macro(scored, [PRESENT]))
    show(f"Reports a second, one pass over {len(rows):,}", f"{our_speed:,.0f}", f"{their_speed:,.0f}")
    show("Times medspaCy's speed", f"{our_speed / their_speed:.0f}")


def report_context(code: str, rows: Sequence[Row]) -> None:
    fields = {"name": "context", "language": code, "ignore_sections": [], "labels": [{"key": "any"}]}
    labeler = RuleLabeler(build_scheme(fields))
    answers = [[labeler.state_at(row["text"], tuple(row["range"])).state for row in rows]]
    if code in LANGUAGES:
        peer = ContextPeer(code)
        answers.append([peer.state_at(row["text"], *row["range"]) for row in rows])
    for state in (ABSENT, UNCERTAIN):
        if count := sum(row["state"] == state for row in rows):
            scores = [f"{state_f1(state, rows, found):.3f}" for found in answers]
            show(f"context-{code}, F1 of `{state}` ({count} of {len(rows):,} mentions)", *scores)


def show(measure: str, ours: str, theirs: str = "") -> None:
    print(f"| {measure} | {ours} | {theirs} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--develop", action="store_true", help="score the parts that rules may be tuned on")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    print("| Measure | Goldread | medspaCy |\n|---|---|---|")
    # Speed comes first, while every cache is still cold.
    report_chest(read_rows(options.data / "openi.jsonl"), "train" if options.develop else "test")
    for code in ("en", "fr", "es"):
        rows = read_rows(options.data / f"context-{code}.jsonl")
        report_context(code, [row for row in rows if is_held_out(row) != options.develop])


if __name__ == "__main__":
    main()
