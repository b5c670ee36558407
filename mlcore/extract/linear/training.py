"""Trains the linear tagger. Its later steps learn from folds of gold that the earlier ones have not seen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from mlcore.annotation import Span
from mlcore.extract.gazetteer.finder import LIKELY
from mlcore.extract.gazetteer.gazetteer import Gazetteer
from mlcore.extract.linear.blending import Candidate, matches_of
from mlcore.extract.linear.pieces import Joiner
from mlcore.extract.linear.scorer import Scorer
from mlcore.extract.linear.tagger import LinearTagger, Sentence, candidates_in, sentences_of
from mlcore.extract.logit import Logit, design_of
from mlcore.extract.merging import share_words
from mlcore.extract.passages import Passage
from mlcore.extract.reports import Report, moved
from mlcore.progress import Progress
from mlcore.records import Record
from mlcore.rules import SpanRules
from mlcore.scheme import Scheme

_FOLDS = 4
# No further fold is run once this many words have been held out.
_ENOUGH_WORDS = 40_000
_LOWEST_THRESHOLD = 0.18
_STEP = "Learning to find entities"

# A sentence's candidates, and the spans that a reader marked in it.
_Case = tuple[list[Candidate], set[Span]]


def train_linear(
    scheme: Scheme, gold: Sequence[Record], gazetteer: Gazetteer, rules: SpanRules, progress: Progress
) -> LinearTagger | None:
    """None if the gold has no entity to learn from."""
    progress(_STEP, 0)
    reports, ruled = {}, {}
    for text in dict.fromkeys(record.text for record in gold):
        reports[text], ruled[text] = Report.read(text, rules), set(rules.spans(text))
    passages = _passages(gold, reports)
    if (scorer := Scorer.train(scheme, passages)) is None:
        return None
    cases: list[_Case] = []
    folds: list[tuple[Scorer, list[Passage]]] = []
    for number, (seen, unseen) in enumerate(_folds(gold), 1):
        progress(_STEP, number / (_FOLDS + 1))
        if own := Scorer.train(scheme, _passages(seen, reports)):
            finder = gazetteer.with_phrases(seen, ruled.__getitem__).finder
            matches = [matches_of(finder.weigh(it.text, ruled[it.text]), ruled[it.text]) for it in unseen]
            sentences = [
                sentences_of(reports[it.text], found) for it, found in zip(unseen, matches, strict=True)
            ]
            cases += _cases(own, unseen, reports, sentences)
            folds.append((own, _passages(unseen, reports)))
        if sum(len(passage) for _, held_out in folds for passage in held_out) >= _ENOUGH_WORDS:
            break
    blender, least = _blender(cases)
    joiner = Joiner.train(passages, folds, scheme.language, least)
    return LinearTagger(scheme, scorer, blender, least, joiner, _flat_types(scheme, gold, reports))


def _flat_types(scheme: Scheme, gold: Iterable[Record], reports: Mapping[str, Report]) -> list[str]:
    sentences = ({span.mention for span in spans} for it in gold for _, spans in _marked(it, reports))
    nested = {
        one.label for own in sentences for one, other in combinations(own, 2) if share_words(one, other)
    }
    return [key for key in scheme.span_types if key not in nested]


def _blender(cases: Sequence[_Case]) -> tuple[Logit, float]:
    """With its threshold. For true probabilities, F1 is highest when that is half of the F1 itself."""
    examples, priors = (
        [getattr(it, name) for own, _ in cases for it in own] for name in ("features", "prior")
    )
    is_marked = np.array([it.span in marked for own, marked in cases for it in own])
    if not is_marked.any():
        return Logit(), LIKELY
    blender = Logit.fit(design_of(examples), is_marked, priors)
    right = is_marked[np.argsort(blender.chances(examples, priors), kind="stable")[::-1]].cumsum()
    f1 = 2 * right / (np.arange(1, len(right) + 1) + sum(len(marked) for _, marked in cases))
    return blender, float(np.clip(f1.max() / 2, _LOWEST_THRESHOLD, LIKELY))


def _folds(gold: Sequence[Record]) -> Iterator[tuple[list[Record], list[Record]]]:
    """A patient's reports stay together, and the longest are dealt first."""
    sizes: Counter[str] = Counter()
    for record in gold:
        sizes[record.patient or record.text] += len(record.text)
    fold_of = {group: at % _FOLDS for at, (group, _) in enumerate(sizes.most_common())}
    for fold in range(min(_FOLDS, len(sizes))):
        parts: tuple[list[Record], list[Record]] = [], []
        for record in gold:
            parts[fold_of[record.patient or record.text] == fold].append(record)
        yield parts


def _marked(record: Record, reports: Mapping[str, Report]) -> Iterator[tuple[str, frozenset[Span]]]:
    for at, text, spans in reports[record.text].by_sentence(record.spans or ()):
        yield text, frozenset(moved(span, -at) for span in spans)


def _passages(gold: Iterable[Record], reports: Mapping[str, Report]) -> list[Passage]:
    """A sentence that is repeated with the same entities is there once, and weighs more."""
    counts = Counter(sentence for record in gold for sentence in _marked(record, reports))
    return [
        replace(Sentence(text, ()).passage.with_marks(spans), weight=count)
        for (text, spans), count in counts.items()
        if text.strip()
    ]


def _cases(
    scorer: Scorer, gold: Sequence[Record], reports: Mapping[str, Report], sentences: list[list[Sentence]]
) -> Iterator[_Case]:
    """A sentence that reports repeat counts once for each way in which it was marked."""
    cases = dict.fromkeys(
        (sentence, spans, record.span_types)
        for record, own in zip(gold, sentences, strict=True)
        for sentence, (_, spans) in zip(own, _marked(record, reports), strict=True)
    )
    asked = [sentence for sentence, _, _ in cases]
    listed = candidates_in(asked, [sentence.passage for sentence in asked], scorer)
    for (_, spans, read_for), own in zip(cases, listed, strict=True):
        unread = set() if read_for is None else {it.span.label for it in own} - read_for
        yield (
            [it for it in own if it.span.label not in unread],
            {it for it in spans if it.label not in unread},
        )
