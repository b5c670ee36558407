"""Relation F1 on E3C's English cases, given the gold entities and from raw text.

python -m benchmarks.spans.relations [linear] [transformer] [--held-out]
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.spans import corpora
from benchmarks.spans.training import trained
from mlcore.annotation import Relation
from mlcore.evaluation import Counts, entity_counts
from mlcore.extract.model import SpanModel
from mlcore.loop.settings import LEARNERS, RoundSettings
from mlcore.records import Record


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument(
        "learners", nargs="*", help=f"of {', '.join(LEARNERS)}; linear and transformer if none"
    )
    parser.add_argument("--tagger", type=Path, help="keeps the neural tagger; one that is there is used")
    arguments = parser.parse_args()
    corpus = corpora.load("relations-en", arguments.data)
    gold, scored = corpus.parts(final=not arguments.held_out)
    for learner in arguments.learners or ["linear", "transformer"]:
        model = trained(corpus.scheme, gold, [], RoundSettings(learner=learner), arguments.tagger)
        for name, each in (("nearest partner", replace(model, relations=None)), ("learned links", model)):
            print(f"{learner}, {name}\n{_figures(each, scored)}", flush=True)


def _figures(model: SpanModel, scored: Sequence[Record]) -> str:
    found = model.annotate([record.text for record in scored])
    spans = [[entity.span for entity in it.entities] for it in found]
    counts = {
        "Given the gold entities": _counts(scored, [model.relate(it.text, it.spans or ()) for it in scored]),
        "From raw text": _counts(scored, [it.relations for it in found]),
        "Entities": sum(entity_counts([it.spans or () for it in scored], spans).values(), Counts()),
    }
    return "\n".join(
        f"  {name:24} precision {it.precision:.3f}, recall {it.recall:.3f}, F1 {it.f1:.3f} of {it.gold}"
        for name, it in counts.items()
    )


def _counts(gold: Sequence[Record], found: Sequence[Iterable[Relation]]) -> Counts:
    """A link is right if its type is, and both its ends are exact."""
    pairs = [(set(record.relations or ()), set(links)) for record, links in zip(gold, found, strict=True)]
    return sum((Counts(len(true), len(said), len(true & said)) for true, said in pairs), Counts())


if __name__ == "__main__":
    main()
