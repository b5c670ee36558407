"""How a study was run, as the data sheet and the draft of a paper both tell it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Min, Q

from annotator.models import Project, Reason, Verdict
from annotator.selectors import labellers
from annotator.selectors.export.markdown import Blocks, table
from annotator.selectors.quality import agreement
from annotator.selectors.quality.reader_figures import ReaderFigures
from annotator.storage.bulk import chunks
from mlcore.evaluation import FEWEST_EXAMPLES, FEWEST_REPORTS, RESAMPLES, wording
from mlcore.records import TEST

IMPORTED = "Imported as gold"
SYNTHETIC = "**Synthetic data.** These reports are invented, and say nothing about real patients."
ANCHORING = (
    "*Shown* and *hidden* are the shares of readings that equalled the suggestion on every label, "
    "among the reports that a model was in doubt about. Chance decided which were hidden. "
    "Intervals are 95%."
)
_WORD = re.compile(r"\w(?:[\w./-]*\w)?")
_AGE_OR_SIZE, _LONG_NUMBER = re.compile(r"\d{1,3}"), re.compile(r"\d{6}")


class EvaluationSample(NamedTuple):
    """Counts of the evaluation set's reports."""

    drawn: int
    # Put there by a file's `split` column.
    marked: int
    # With gold. Of those: with some from a file, and with some from a reader who saw suggestions.
    read: int
    imported: int
    sighted: int

    @property
    def size(self) -> int:
        return self.drawn + self.marked


def evaluation_sample(project: Project) -> EvaluationSample:
    held_out = project.reports.included().filter(split=TEST)
    rows = list(held_out.values_list("evaluation_chance", "gold"))
    marked = sum(chance in (0, 1) for chance, _ in rows)
    # None: from a file.
    were_blind = set(Verdict.objects.filter(report__in=held_out).values_list("report", "item__blind"))
    imported, sighted = (sum(blind is it for _, blind in were_blind) for it in (None, False))
    return EvaluationSample(
        len(rows) - marked, marked, sum(bool(gold) for _, gold in rows), imported, sighted
    )


def exclusions(project: Project) -> list[tuple[str, int, int]]:
    """Each reason, its reports, and those with gold. An admin may have typed an id, which is taken out."""
    rows = list(project.reports.excluded().values_list("exclusion").annotate(Count("pk"), Count("gold")))
    words = {it for reason, _, _ in rows for it in _WORD.findall(reason) if not _AGE_OR_SIZE.fullmatch(it)}
    ids = set(filter(_LONG_NUMBER.search, words))
    for column in ("patient", "external_id"):
        for chunk in chunks(words):
            ids.update(project.reports.filter(**{f"{column}__in": chunk}).values_list(column, flat=True))
    reports, with_gold = Counter[str](), Counter[str]()
    for typed, count, gold in rows:
        reason = _WORD.sub(lambda word: "(id)" if word[0] in ids else word[0], typed)
        reports[reason] += count
        with_gold[reason] += gold
    return [(reason, reports[reason], with_gold[reason]) for reason in sorted(reports)]


def anchoring(person: ReaderFigures) -> list[str]:
    """The cells Shown, Hidden and Difference."""
    sides = (
        f"{wording.in_full(it.estimate, '.0%')}, n = {it.readings}" for it in (person.shown, person.hidden)
    )
    return [*sides, wording.points(person.anchoring)]


def sampling(project: Project) -> Blocks:
    verdicts = Verdict.objects.filter(version__project=project, report__exclusion="")
    first = Verdict.objects.filter(pk__in=verdicts.values("report").annotate(first=Min("pk")).values("first"))
    counted = first.values_list("item__reason", "item__round").annotate(
        Count("pk"), blind=Count("pk", filter=Q(item__blind=True))
    )
    rounds, reports, read_blind = project.rounds.in_bulk(), Counter[str](), Counter[str]()
    for reason, round_id, count, blind in counted:
        why = Reason(reason).told_for(rounds.get(round_id)) if reason else IMPORTED
        reports[why] += count
        read_blind[why] += blind
    rows = [(why, count, "unknown" if why == IMPORTED else read_blind[why]) for why, count in reports.items()]
    yield (
        "Why each report first got its gold. Reports that a model or an admin chose are not a random sample, "
        "so their counts do not estimate prevalence. A blind reader saw no suggestion."
    )
    yield table(["Reason", "Reports", "Read blind"], sorted(rows))


def rounds(project: Project) -> Blocks:
    rows = [
        (
            round_.number,
            f"{round_.published_at:%Y-%m-%d}",
            round_.version.number,
            sum(round_.summary.get("queued", {}).values()),
            ", ".join(f"{name} {value}" for name, value in sorted(round_.settings.items()) if value != ""),
        )
        for round_ in project.rounds.published().select_related("version")
    ]
    yield "### Rounds"
    yield table(["Round", "Date", "Scheme version", "Queued", "Settings"], rows)
    voted = {it["name"]: it for round_ in project.rounds.published() for it in round_.labellers}
    voted |= {it["name"]: it for it in labellers.for_summary(project).get("labellers", ())}
    if voted:
        yield "### Other labellers"
        yield "Their answers are not gold. They guided the sampling, and only blind readers did not see them."
        yield labeller_table(voted.values())


def labeller_table(described: Iterable[dict[str, Any]]) -> str:
    """From the `labellers` of a round's summary."""

    def source(it: dict[str, Any]) -> str:
        return (
            f"The language model {it['model']}, at {' and '.join(it['hosts'])}" if it["model"] else "Imported"
        )

    return table(
        ["Labeller", "Source", "Reports"], [(it["name"], source(it), it["reports"]) for it in described]
    )


def label_agreement(project: Project) -> Blocks:
    if not project.scheme.labels:
        return
    comparison = agreement.compare(project)
    yield "## Agreement"
    if not len(comparison.answers):
        yield "No report had two independent readers, so agreement was not measured."
        return
    yield (
        "Cohen's kappa where the same two readers read every report, else Krippendorff's nominal alpha, "
        f"with 95% intervals from {RESAMPLES:,} resamples of the reports. Readings count as they stood "
        "before any difference could be known, and disputes that still wait are included. An example is a "
        "report on which anybody gave another answer than the commonest. *Too few* means under "
        f"{FEWEST_REPORTS} reports or {FEWEST_EXAMPLES} examples."
    )
    for title, blind in [("Blind", True), ("Pre-filled", False)]:
        figures = zip(
            comparison.labels,
            comparison.measure(blind),
            comparison.measure(blind, presence=True),
            strict=True,
        )
        rows = [
            (label.key, it.reports, it.examples, it.differing, *map(wording.coefficient, (it, presence)))
            for label, it, presence in figures
            if it.reports
        ]
        yield f"### {title} readings"
        yield table(["Key", "Reports", "Examples", "Differing", "All states", "Present or not"], rows)


def entity_agreement(project: Project) -> Blocks:
    if not project.scheme.spans:
        return
    yield "## Agreement on entities"
    if (compared := agreement.compare_entities(project)) is None:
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
            lenient = "" if row.is_exact else wording.in_full(it.lenient, ".2f")
            rows.append(
                (row.title, it.reports, it.examples, it.differing, wording.in_full(it.exact, ".2f"), lenient)
            )
        yield f"### Entities in {'blind' if blind else 'pre-filled'} readings"
        yield table(["Type", "Reports", "Examples", "Differing", "Exact F1", "Lenient F1"], rows)
