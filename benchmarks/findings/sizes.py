"""How many sizes the rules give to the right finding.

    python -m benchmarks.findings.sizes [--misses] [FILE...]

Each line of a file is a report with its `language` and its `findings`. The reports beside this script are
invented and model-labelled, and the rules were developed on them. A size is right if a proposed finding has
it, has the gold finding's label, and shares words with it.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from mlcore.annotation import Finding
from mlcore.rules import RuleLabeler
from mlcore.scheme import CHANGE, PRIOR_SIZE, SIDE, SIZE, load_scheme

FOLDER = Path(__file__).parent
DETAILS = (SIZE, PRIOR_SIZE, SIDE, CHANGE)

Gold = dict[str, Any]


@cache
def labeler(language: str) -> RuleLabeler:
    return RuleLabeler(load_scheme(FOLDER / f"scheme-{language}.yaml"))


def agrees(gold: Gold, proposed: Finding, key: str) -> bool:
    expected, given = gold["details"][key], proposed.details[key]
    return (
        gold["label"] == proposed.label
        and (math.isclose(expected, given) if isinstance(given, int | float) else expected == given)
        and any(a < end and start < b for a, b in gold["ranges"] for start, end in proposed.ranges)
    )


def outcomes(gold: Sequence[Gold], proposed: Sequence[Finding], key: str) -> Iterator[tuple[str, str]]:
    """Each value as right, missed or wrong, with its finding. A proposed value is right only once."""
    unused = [finding for finding in proposed if key in finding.details]
    for expected in (finding for finding in gold if key in finding["details"]):
        match = next((finding for finding in unused if agrees(expected, finding, key)), None)
        if match:
            unused.remove(match)
        yield "right" if match else "missed", f"{expected['label']} {expected['details'][key]}"
    yield from (("wrong", f"{finding.label} {finding.details[key]}") for finding in unused)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(FOLDER.glob("reports-*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="also list each fault")
    options = parser.parse_args()
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for line in (line for path in options.files for line in path.read_text("utf-8").splitlines()):
        report = json.loads(line)
        proposed = labeler(report["language"]).label(report["text"]).findings or ()
        for key in DETAILS:
            for outcome, finding in outcomes(report["findings"], proposed, key):
                counts[key, "all"][outcome] += 1
                counts[key, report["language"]][outcome] += 1
                if options.misses and outcome != "right":
                    print(f"{report['id']}: {outcome} {key}: {finding}")
    print(
        "| Detail | Language | In gold | Given to the right finding | Proposed | Wrong |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for key, language in sorted(counts, key=lambda row: (DETAILS.index(row[0]), row[1])):
        right, missed, wrong = (counts[key, language][name] for name in ("right", "missed", "wrong"))
        print(
            f"| {key} | {language} | {right + missed} | {right / max(right + missed, 1):.1%} "
            f"| {right + wrong} | {wrong / max(right + wrong, 1):.1%} |"
        )


if __name__ == "__main__":
    main()
