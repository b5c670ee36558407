"""Codes on CodiEsp: F1 of each report's codes, and linking of gold mentions against exact lookup.

python -m benchmarks.spans.linking [--learner transformer] [--model FOLDER] [--held-out]
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.spans import corpora
from benchmarks.spans.training import timed
from mlcore.annotation import Span
from mlcore.evaluation import Counts, entity_counts, evaluate_linking, wording
from mlcore.evaluation.entities import compare_codes, rank_of
from mlcore.extract.model import SpanModel, load_span_model, train_span_model
from mlcore.loop.settings import LEARNERS, RoundSettings
from mlcore.records import Record
from mlcore.terminology import Terminology

Ranker = Callable[[str, Sequence[Span]], list[list[str]]]


def exact_lookup(terminology: Terminology, gold: Sequence[Record]) -> Ranker:
    """The very words in any letter case: their codes in gold, commonest first, then the terminology's."""
    codes: dict[str, Counter[str]] = defaultdict(Counter)
    for record in gold:
        for span in record.spans or ():
            codes[span.words(record.text).casefold()][span.code] += 1
    for concept in terminology:
        for name in (concept.title, *concept.synonyms):
            codes[name.casefold()][concept.code] += 0
    return lambda text, spans: [
        [code for code, _ in codes[span.words(text).casefold()].most_common()] for span in spans
    ]


def linking_figures(rank: Ranker, test: Sequence[Record]) -> str:
    ranks: list[int | None] = []
    for record in test:
        coded = [span for span in record.spans or () if span.code]
        ranks += map(rank_of, [span.code for span in coded], rank(record.text, coded))
    found = evaluate_linking(ranks)
    accuracy, recall, mrr = map(wording.value, (found.accuracy, found.recall_at_5, found.mrr))
    return f"accuracy {accuracy}, recall at 5 {recall}, MRR {mrr} on {found.mentions:,} mentions"


def coding_figures(model: SpanModel, test: Sequence[Record]) -> str:
    gold = [record.spans or () for record in test]
    found = [[entity.span for entity in each.entities] for each in model.annotate([it.text for it in test])]
    codes = sum(map(compare_codes, gold, found), Counts())
    entities = sum(entity_counts(gold, found).values(), Counts())
    return (
        f"precision {codes.precision:.3f}, recall {codes.recall:.3f}, F1 {codes.f1:.3f}; "
        f"exact entity F1 {entities.f1:.3f}"
    )


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--learner", choices=LEARNERS, default=LEARNERS[0])
    parser.add_argument("--model", type=Path, help="keeps the trained model; one that is there is scored")
    arguments = parser.parse_args()
    corpus = corpora.load("codiesp", arguments.data)
    gold, test = corpus.parts(final=not arguments.held_out)
    if arguments.model and arguments.model.exists():
        model = load_span_model(arguments.model, corpus.scheme)
    else:
        config = RoundSettings(learner=arguments.learner).model(corpus.scheme)
        with timed(f"Training on {len(gold)} reports"):
            model = train_span_model(corpus.scheme, gold, [], config.tagger, config.linker)
        if arguments.model:
            model.save(arguments.model)
    models = {
        "gazetteer": replace(model, linear=None, tagger=None, bi_encoder=None),
        arguments.learner: model,
    }
    terminology = model.gazetteer.lexicons["diagnosis"].terminology
    print(f"Linking, exact lookup: {linking_figures(exact_lookup(terminology, gold), test)}")
    for name, each in models.items():
        print(f"Linking, {name}: {linking_figures(each.rank, test)}", flush=True)
        print(f"Codes of {len(test)} reports, {name}: {coding_figures(each, test)}", flush=True)


if __name__ == "__main__":
    main()
