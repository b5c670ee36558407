"""Entities' states in three languages: the rules, and a model that has learned from the other half."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.mentions import Row, is_held_out, read_rows
from benchmarks.spans import corpora
from mlcore.annotation import Span
from mlcore.evaluation import Counts
from mlcore.extract.model import SpanModel, train_span_model
from mlcore.extract.states import StateModel
from mlcore.records import Record
from mlcore.rules import SpanRules
from mlcore.scheme import ABSENT, UNCERTAIN, build_scheme

_FEW = 50


def main() -> None:
    arguments = corpora.parser(__doc__).parse_args()
    print("| Set | Gold mentions | Accuracy | F1 of absent | F1 of uncertain |\n|---|---|---|---|---|")
    for code in ("en", "fr", "es"):
        rows = read_rows(arguments.data / f"context-{code}.jsonl")
        known, scored = ([_record(row) for row in rows if is_held_out(row) == half] for half in (False, True))
        if arguments.held_out:
            texts = set(sorted({record.text for record in known})[::3])
            known, scored = ([it for it in known if (it.text in texts) == part] for part in (False, True))
        scheme = build_scheme({"name": code, "language": code, "spans": [{"key": "finding"}]})
        for gold in ([], known[:_FEW], known):
            model = replace(
                train_span_model(scheme), states=StateModel.train(scheme, gold, SpanRules(scheme))
            )
            print(
                f"| `context-{code}`, {len(scored):,} mentions | {len(gold):,} | {_figures(model, scored)} |"
            )


def _record(row: Row) -> Record:
    return Record("", row["text"], spans=(Span((tuple(row["range"]),), "finding", state=row["state"]),))


def _figures(model: SpanModel, scored: Sequence[Record]) -> str:
    true = [span.state for record in scored for span in record.spans or ()]
    found = [state for record in scored for state in model.read_states(record.text, record.spans or ())]
    right = [state for state, said in zip(true, found, strict=True) if state == said]
    scores = [
        f"{Counts(true.count(state), found.count(state), right.count(state)).f1:.3f}" if state in true else ""
        for state in (ABSENT, UNCERTAIN)
    ]
    return " | ".join([f"{len(right) / len(true):.3f}", *scores])


if __name__ == "__main__":
    main()
