"""Where the entities stand, by the rules, the gazetteer and whichever taggers a model has."""

from collections.abc import Sequence
from typing import NamedTuple

from mlcore.annotation import Span
from mlcore.extract import merging
from mlcore.extract.gazetteer.finder import Finder
from mlcore.extract.linear.blending import matches_of
from mlcore.extract.linear.tagger import LinearTagger, sentences_of
from mlcore.extract.merging import Chances
from mlcore.extract.reports import Report
from mlcore.extract.tagger import Tagged, Tagger
from mlcore.progress import Progress
from mlcore.rules import SpanRules


class Found(NamedTuple):
    suggested: set[Span]
    # Of those, and of fainter guesses.
    chances: Chances
    # What the rules found, and no neural tagger.
    ruled: set[Span]
    doubt: float
    disagreement: float = 0.0
    # The rules' and the gazetteer's own answer. None: there is no linear tagger for it to bear out.
    matched: set[Span] | None = None


class _Evidence(NamedTuple):
    """What is known of a report before the linear tagger reads it."""

    ruled: set[Span]
    weighed: Chances
    tagged: Tagged | None
    # The neural tagger's spans, with the rules' measurements.
    corrected: Chances

    @property
    def opinion(self) -> Chances | None:
        if self.tagged is None:
            return None
        return merging.unrefuted(self.weighed, self.tagged.passed_over | self.corrected)

    @property
    def only_ruled(self) -> set[Span]:
        return self.ruled - self.tagged.spans.keys() if self.tagged else self.ruled


def find_spans(
    reports: Sequence[Report],
    rules: SpanRules,
    finder: Finder,
    linear: LinearTagger | None,
    neural: Tagger | None,
    progress: Progress,
) -> list[Found]:
    texts, evidence = [report.text for report in reports], []
    for text, tagged in zip(
        texts, neural.tag(texts, progress) if neural else [None] * len(texts), strict=True
    ):
        ruled = set(rules.spans(text))
        corrected = rules.correct(text, tagged.spans) if tagged else {}
        evidence.append(_Evidence(ruled, finder.weigh(text, sorted(ruled)), tagged, corrected))
    if linear is None:
        return list(map(_without_linear, evidence))
    sentences = [
        sentences_of(report, matches_of(it.weighed, it.ruled), it.opinion)
        for report, it in zip(reports, evidence, strict=True)
    ]
    return [
        Found(
            own.suggested,
            own.chances,
            it.only_ruled,
            merging.doubt(own.chances.values()),
            merging.disagreement(it.corrected, own.alone) if it.tagged else 0.0,
            set(merging.likely(it.weighed)),
        )
        for own, it in zip(linear.weigh(reports, sentences), evidence, strict=True)
    ]


def _without_linear(it: _Evidence) -> Found:
    likely = merging.likely(it.weighed)
    if it.tagged is None:
        return Found(set(likely), likely, it.ruled, merging.doubt(it.weighed.values()))
    chances = merging.merged(it.weighed, it.corrected)
    return Found(
        set(chances), chances, it.only_ruled, it.tagged.doubt, merging.disagreement(it.corrected, likely)
    )
