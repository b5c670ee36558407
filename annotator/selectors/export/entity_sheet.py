"""What a release's data sheet says about entities and codes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotator.models import Project
from annotator.selectors.export.markdown import table
from annotator.selectors.quality import span_agreement
from annotator.selectors.quality.reader_figures import ReaderFigures
from mlcore.annotation import Span
from mlcore.evaluation import FEWEST_EXAMPLES, FEWEST_REPORTS, RESAMPLES, wording
from mlcore.scheme import Scheme

MOST_CODES = 20
_COLUMNS = ("Entities", "Reports", "Discontinuous", "With a code")


class EntityTally:
    def __init__(self) -> None:
        # The reports in which somebody looked for entities.
        self.reports = 0
        self.types = defaultdict[str, Counter[str]](Counter)
        # The number of reports with each code.
        self.codes = Counter[str]()

    def add(self, stored: list[dict[str, Any]]) -> None:
        spans = list(map(Span.from_json, stored))
        self.reports += 1
        self.codes.update({span.code for span in spans if span.code})
        coded = {(span.label, span.ranges) for span in spans if span.code}
        for key, ranges in {(span.label, span.ranges) for span in spans}:
            self.types[key]["Entities"] += 1
            self.types[key]["Discontinuous"] += len(ranges) > 1
            self.types[key]["With a code"] += (key, ranges) in coded
        for key in {span.label for span in spans}:
            self.types[key]["Reports"] += 1


def entities(scheme: Scheme, tally: EntityTally, total: int) -> Iterator[str]:
    if not (scheme.spans or tally.reports):
        return
    titles = {kind.key: kind.title for kind in scheme.spans}
    titles |= dict.fromkeys(sorted(tally.types.keys() - titles), "(no longer in the scheme)")
    yield "## Entities"
    yield (
        f"Entities were looked for in {tally.reports:,} of the {total:,} reports. The others have no "
        "`spans` key. The same words with one type and several codes count as one entity."
    )
    rows = [(key, title, *(tally.types[key][column] for column in _COLUMNS)) for key, title in titles.items()]
    yield table(["Key", "Title", *_COLUMNS], rows)
    if tally.codes:
        ranked = sorted(tally.codes.items(), key=lambda entry: (-entry[1], entry[0]))
        once = sum(count == 1 for _, count in ranked)
        yield "### Codes"
        yield f"Distinct codes: {len(ranked):,}. In one report only: {once:,}. These are the most frequent:"
        yield table(["Code", "Reports"], ranked[:MOST_CODES])


def agreement(project: Project) -> Iterator[str]:
    if not project.scheme.spans:
        return
    yield "## Agreement on entities"
    if (compared := span_agreement.compare(project)) is None:
        yield "No report had its entities marked by two independent readers, so agreement was not measured."
        return
    yield (
        f"F1 between each two readers of a report, pooled, with 95% intervals from {RESAMPLES:,} resamples "
        "of the reports. Exact F1 needs the same type and ranges. Lenient F1 pairs entities of a type one to "
        "one, and credits the Jaccard index of their characters. Readings count as they stood before any "
        "difference could be known. An example is an entity or a code that anybody gave. *Too few* means "
        f"under {FEWEST_REPORTS} reports or {FEWEST_EXAMPLES} examples."
    )
    for place, (blind, _) in enumerate(compared.groups):
        rows = []
        for row in compared.rows:
            it = row.figures[place]
            lenient = "" if row.is_code else wording.in_full(it.lenient, ".2f")
            rows.append(
                (row.title, it.reports, it.examples, it.differing, wording.in_full(it.exact, ".2f"), lenient)
            )
        yield f"### Entities in {'blind' if blind else 'pre-filled'} readings"
        yield table(["Type", "Reports", "Examples", "Differing", "Exact F1", "Lenient F1"], rows)


def following(people: Sequence[ReaderFigures]) -> Iterator[str]:
    rows = []
    for person in people:
        sides = person.entities_shown, person.entities_hidden
        if any(side.readings for side in sides):
            figures = (f"{wording.in_full(side.estimate, '.2f')}, n = {side.readings}" for side in sides)
            rows.append((person.name, *figures, wording.points(person.entity_anchoring)))
    if rows:
        yield "Exact F1 between a reader's entities and the suggested ones, among the doubtful reports:"
        yield table(["Reader", "Shown", "Hidden", "Difference"], rows)
