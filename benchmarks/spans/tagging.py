"""Entity F1 of a learner, or of a dictionary of the training mentions, on a public corpus."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.spans import corpora
from benchmarks.spans.training import timed, trained
from mlcore.annotation import Span
from mlcore.evaluation import Counts, entity_counts
from mlcore.extract.model import SpanModel
from mlcore.loop.settings import LEARNERS, RoundSettings
from mlcore.records import Record
from mlcore.text.tokens import fold

_WORD = re.compile(r"\w+|\S")


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("corpus", choices=corpora.NAMES)
    parser.add_argument("learner", choices=("dictionary", *LEARNERS))
    parser.add_argument("--reports", type=int, help="learn from this many reports only")
    parser.add_argument("--tagger", type=Path, help="keeps the neural tagger; one that is there is used")
    for name in ("encoder", "vectors", "transfer"):
        parser.add_argument(f"--{name}", default="")
    for name in ("adapt", "focal-loss", "whole-documents"):
        parser.add_argument(f"--{name}", action="store_true")
    for name in ("seed", "trials"):
        parser.add_argument(f"--{name}", type=int, default=0)
    options = vars(parser.parse_args())
    corpus = corpora.load(options.pop("corpus"), options.pop("data"))
    known, scored = corpus.parts(final=not options.pop("held_out"))
    gold, folder = known[: options.pop("reports")], options.pop("tagger")
    texts = [record.text for record in scored]
    if options["learner"] == "dictionary":
        found = list(map(dictionary(gold), texts))
    else:
        pool = [record.text for record in known[len(gold) :]]
        model = trained(corpus.scheme, gold, pool, RoundSettings(**options), folder)
        if model.tagger is None:
            matched = _found(replace(model, linear=None), texts)
            print(f"The gazetteer alone: exact F1 {_exact_f1(scored, matched):.3f}")
        with timed(f"Tagging {len(texts)} reports"):
            found = _found(model, texts)
    show([record.spans or () for record in scored], found)


def _found(model: SpanModel, texts: Sequence[str]) -> list[list[Span]]:
    return [[entity.span for entity in it.entities] for it in model.annotate(texts)]


def _exact_f1(gold: Sequence[Record], found: Sequence[Sequence[Span]]) -> float:
    return sum(entity_counts([record.spans or () for record in gold], found).values(), Counts()).f1


def dictionary(gold: Sequence[Record]) -> Callable[[str], list[Span]]:
    """Marks each phrase, nested or not, with the types that it has in most of its training occurrences."""
    marked = Counter(
        (tuple(_WORD.findall(fold(record.text[slice(*ranges[0])]))), label)
        for record in gold
        for ranges, label in {(span.ranges, span.label) for span in record.spans or ()}
        if len(ranges) == 1
    )
    phrases, longest = {phrase for phrase, _ in marked}, max(len(phrase) for phrase, _ in marked)
    labels = {label for _, label in marked}

    def matches(text: str) -> list[tuple[tuple[str, ...], tuple[int, int]]]:
        words = list(_WORD.finditer(text))
        folded = tuple(fold(word[0]) for word in words)
        return [
            (folded[start:end], (words[start].start(), words[end - 1].end()))
            for start in range(len(words))
            for end in range(start + 1, min(start + longest, len(words)) + 1)
            if folded[start:end] in phrases
        ]

    seen = Counter(phrase for record in gold for phrase, _ in matches(record.text))
    return lambda text: [
        Span((place,), label)
        for phrase, place in matches(text)
        for label in labels
        if 2 * marked[phrase, label] >= max(1, seen[phrase])
    ]


def show(gold: Sequence[Sequence[Span]], found: Sequence[Sequence[Span]]) -> None:
    exact, lenient = entity_counts(gold, found), entity_counts(gold, found, lenient=True)
    for by_type in (exact, lenient):
        by_type["all"] = sum(by_type.values(), Counts())
    print(f"{'type':14}  gold  precision  recall  exact F1  lenient F1")
    for label, counts in exact.items():
        figures = f"{counts.precision:10.3f} {counts.recall:7.3f} {counts.f1:9.3f} {lenient[label].f1:11.3f}"
        print(f"{label:14} {counts.gold:5} {figures}")
    nested = [[span for span in spans if _is_nested(span, spans)] for spans in gold]
    counts = sum(entity_counts(nested, found).values(), Counts())
    print(f"{'nested':14} {counts.gold:5} {counts.recall:18.3f}")
    true, said = ([[span for span in spans if len(span.ranges) > 1] for spans in it] for it in (gold, found))
    counts = sum(entity_counts(true, said).values(), Counts())
    print(
        f"{'discontinuous':14} {counts.gold:5} {counts.precision:10.3f} {counts.recall:7.3f} {counts.f1:9.3f}"
    )


def _is_nested(span: Span, spans: Sequence[Span]) -> bool:
    start, end = span.extent
    return any(
        other.extent[0] <= start and end <= other.extent[1] for other in spans if other.extent != span.extent
    )


if __name__ == "__main__":
    main()
