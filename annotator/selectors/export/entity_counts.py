"""The part of a data sheet that counts entities, their states and codes, and relations."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from annotator.selectors.export.markdown import Blocks, table
from mlcore.annotation import SPAN_STATES, Span
from mlcore.scheme import Keyed, Scheme

MOST_CODES = 20
_ENTITY_COLUMNS = ("Entities", "Reports", "Discontinuous", "With a code")


class EntityCounts:
    def __init__(self) -> None:
        # The reports in which somebody looked for entities.
        self.reports = 0
        self.types = defaultdict[str, Counter[str]](Counter)
        # The number of reports with each code.
        self.codes = Counter[str]()
        # By type and state.
        self.states = Counter[tuple[str, str]]()
        # The reports in which somebody looked for relations. By type: the links, and the reports with any.
        self.linked = 0
        self.links, self.with_link = Counter[str](), Counter[str]()

    def add(self, stored: list[dict[str, Any]], links: list[dict[str, Any]] | None) -> None:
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
        self.states.update({span.mention: (span.label, span.state) for span in spans}.values())
        if links is not None:
            self.linked += 1
            self.links.update(it["label"] for it in links)
            self.with_link.update({it["label"] for it in links})


def entities(scheme: Scheme, tally: EntityCounts, total: int) -> Blocks:
    if not (scheme.spans or tally.reports):
        return
    titles = _titles(scheme.spans, tally.types)
    yield "## Entities"
    yield (
        f"Entities were looked for in {tally.reports:,} of the {total:,} reports. The others have no "
        "`spans` key. The same words with one type and several codes count as one entity."
    )
    rows = [
        (key, title, *(tally.types[key][column] for column in _ENTITY_COLUMNS))
        for key, title in titles.items()
    ]
    yield table(["Key", "Title", *_ENTITY_COLUMNS], rows)
    if any(state for _, state in tally.states):
        yield "### States of entities"
        rows = [
            (key, it, *(tally.states[key, state] for state in (*SPAN_STATES, "")))
            for key, it in titles.items()
        ]
        yield table(["Key", "Title", *(state.capitalize() for state in SPAN_STATES), "Not assessed"], rows)
    if tally.codes:
        ranked = sorted(tally.codes.items(), key=lambda entry: (-entry[1], entry[0]))
        once = sum(count == 1 for _, count in ranked)
        yield "### Codes"
        yield f"Distinct codes: {len(ranked):,}. In one report only: {once:,}. These are the most frequent:"
        yield table(["Code", "Reports"], ranked[:MOST_CODES])


def relations(scheme: Scheme, tally: EntityCounts, total: int) -> Blocks:
    if not (scheme.relations or tally.links):
        return
    yield "## Relations"
    yield (
        f"Relations were looked for in {tally.linked:,} of the {total:,} reports. The others have no "
        "`relations` key."
    )
    titles = _titles(scheme.relations, tally.links)
    rows = [(key, title, tally.links[key], tally.with_link[key]) for key, title in titles.items()]
    yield table(["Key", "Title", "Links", "Reports"], rows)


def _titles(kinds: Iterable[Keyed], counted: Iterable[str]) -> dict[str, str]:
    titles = {kind.key: kind.title for kind in kinds}
    return titles | dict.fromkeys(sorted(set(counted) - titles.keys()), "(no longer in the scheme)")
