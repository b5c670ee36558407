"""The rules' speed on Open-i with details and without, in reports a second of processor time.

    python -m benchmarks.findings.speed [--data FOLDER]

Each pass has a new labeler, which remembers no sentence. They take turns, and the best of each counts.
"""

import argparse
import gc
import json
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.findings.openi import plain_scheme
from mlcore.rules import RuleLabeler
from mlcore.scheme import Scheme, build_scheme, load_scheme

PASSES = 5
EVERY_DETAIL = ("side", "zone", "degree", "size", "prior_size", "change")


def with_details(scheme: Scheme, details: Sequence[str]) -> Scheme:
    """On each label that has terms."""
    fields = scheme.model_dump(by_alias=True)
    for label in fields["labels"]:
        label["details"] = details if label["terms"] else ()
    return build_scheme(fields)


def speed(scheme: Scheme, texts: Sequence[str], *, for_a_model: bool = False) -> float:
    labeler = RuleLabeler(scheme)
    # No pass should pay for collecting another's objects.
    gc.collect()
    gc.freeze()
    started = time.process_time()
    for text in texts:
        result = labeler.label(text)
        _ = for_a_model and result.values
    return len(texts) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds openi.jsonl")
    with (parser.parse_args().data / "openi.jsonl").open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    schemes = {
        "Five labels, with side, zone or degree": plain_scheme(),
        "`chest-ct-en`": load_scheme("chest-ct-en"),
        "`chest-xray-en`, six details on every label": with_details(
            load_scheme("chest-xray-en"), EVERY_DETAIL
        ),
    }
    print(
        "| Scheme | Without details | With | With, and the values that a model asks for |\n|---|---|---|---|"
    )
    for title, scheme in schemes.items():
        bare = with_details(scheme, ())
        passes = [
            (speed(bare, texts), speed(scheme, texts), speed(scheme, texts, for_a_model=True))
            for _ in range(PASSES)
        ]
        without, *detailed = map(max, zip(*passes, strict=True))
        shares = " | ".join(f"{each:,.0f} ({each / without:.0%})" for each in detailed)
        print(f"| {title} | {without:,.0f} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
