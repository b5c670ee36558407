"""A release's data sheet: what its gold holds, how that was chosen, and how far its readers agreed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from annotator.models import Project, Reason, Release, Verdict
from annotator.selectors import labellers
from annotator.selectors.export.finding_counts import FindingCounts, findings_and_numbers
from annotator.selectors.export.markdown import code_block, escape, table
from annotator.selectors.quality import agreement, disputes, reader_figures
from annotator.selectors.quality.reader_figures import ReaderFigures
from mlcore.annotation import Span
from mlcore.evaluation import FEWEST_EXAMPLES, FEWEST_REPORTS, RESAMPLES, wording
from mlcore.records import TEST
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Scheme, dump_scheme

FORMAT = 1
STATES = (PRESENT, UNCERTAIN, ABSENT, UNMENTIONED)
COLUMNS = {"split": "Split", "site": "Site", "source": "Source", "scheme_version": "Scheme version"}
IMPORTED = "Imported as gold"
MOST_CODES = 20
_ENTITY_COLUMNS = ("Entities", "Reports", "Discontinuous", "With a code")

Blocks = Iterator[str]


class GoldCounts:
    """Counts the records on their way into the file, so that the sheet describes that very file."""

    def __init__(self) -> None:
        self.columns = {column: Counter[Any]() for column in COLUMNS}
        self.answers = Counter[tuple[str, str]]()
        self.entities = EntityCounts()
        self.findings = FindingCounts()

    def add(self, record: dict[str, Any]) -> dict[str, Any]:
        for column, counts in self.columns.items():
            counts[record.get(column, "(none)")] += 1
        self.answers.update(it for it in record.get("labels", {}).items() if isinstance(it[1], str))
        self.findings.add(record)
        if "spans" in record:
            self.entities.add(record["spans"])
        return record


def write(release: Release, tally: GoldCounts) -> str:
    project, scheme = release.project, release.version.scheme
    blocks = [
        *_identity(release),
        *_counts(tally),
        *_labels(scheme, tally, release.count),
        *findings_and_numbers(scheme, tally.findings, release.count),
        *_entities(scheme, tally.entities, release.count),
        *_sampling(project),
        *_rounds(project),
        *_agreement(project),
        *_entity_agreement(project),
        *_readers(project),
        *_left_out(project),
        f"## Scheme, version {release.version.number}",
        code_block(dump_scheme(scheme), "yaml"),
    ]
    return "\n\n".join(blocks) + "\n"


def _identity(release: Release) -> Blocks:
    yield f"# Data sheet: {escape(release.project.name)}, release {escape(release.name)}"
    if release.project.synthetic:
        yield "**Synthetic data.** These reports are invented, and say nothing about real patients."
    facts = {
        "Release format": FORMAT,
        "Frozen": f"{timezone.now():%Y-%m-%d %H:%M} UTC",
        "Reports": release.count,
        "Scheme": f"{release.version.scheme.name}, version {release.version.number}",
        "SHA-256 of the gold file": release.sha256,
    }
    yield table(["Fact", "Value"], facts.items())
    yield "The gold file has one JSON object a line. It holds no automatic label."
    yield "An evaluation report's `weight` is the number of the archive's reports that it stands for."


def _counts(tally: GoldCounts) -> Blocks:
    yield "## Counts"
    for column, title in COLUMNS.items():
        yield table([title, "Reports"], sorted(tally.columns[column].items()))


def _labels(scheme: Scheme, tally: GoldCounts, total: int) -> Blocks:
    if not (scheme.classified.labels or tally.answers):
        return
    counts = defaultdict(Counter[str], {label.key: Counter[str]() for label in scheme.classified.tree})
    for (key, state), count in sorted(tally.answers.items()):
        counts[key][state] = count
    rows, choices = [], []
    for key, states in counts.items():
        label = scheme.by_key.get(key)
        title, missing = label.title if label else "(no longer in the scheme)", total - states.total()
        if (label and not label.HAS_PRESENCE) or states.keys() - set(STATES):
            options = dict.fromkeys(label.states if label else (), 0) | states
            choices += [(key, title, *entry) for entry in [*options.items(), ("(not assessed)", missing)]]
        else:
            rows.append((key, title, *(states[state] for state in STATES), missing))
    yield "## Labels"
    yield "States are counted after propagation. *Not assessed* means that the record has no such key."
    if rows:
        yield table(["Key", "Title", *(state.capitalize() for state in STATES), "Not assessed"], rows)
    if choices:
        yield table(["Key", "Title", "Option", "Reports"], choices)


def _sampling(project: Project) -> Blocks:
    verdicts = Verdict.objects.filter(report__project=project, report__exclusion="")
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
    yield "## Sampling"
    yield (
        "Why each report first got its gold. Reports that a model or an admin chose are not a random sample, "
        "so their counts do not estimate prevalence. A blind reader saw no suggestion."
    )
    yield table(["Reason", "Reports", "Read blind"], sorted(rows))
    held_out = project.reports.included().filter(split=TEST)
    facts = {
        "Reports in the archive": project.reports.included().count(),
        "Evaluation set, drawn at random": held_out.filter(evaluation_chance__gt=0).count(),
        "Evaluation set, marked in an imported file": held_out.filter(evaluation_chance=0).count(),
        "Evaluation set, in this release": held_out.filter(gold__isnull=False).count(),
        "Readers for each report": project.readers_per_report,
        "Share of reports with that many readers": f"{project.overlap_percent}%",
        "Share of a round's doubtful reports read blind": f"{project.hidden_percent}%",
    }
    yield table(["At the time of freezing", "Value"], facts.items())


def _rounds(project: Project) -> Blocks:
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


def _agreement(project: Project) -> Blocks:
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


def _readers(project: Project) -> Blocks:
    people, everyone = reader_figures.of_team(project)
    rows = [
        (
            person.name,
            len(person.read),
            len(person.adjudicated),
            wording.seconds(person.pace),
            *(
                f"{wording.in_full(side.estimate, '.0%')}, n = {side.readings}"
                for side in (person.shown, person.hidden)
            ),
            wording.points(person.anchoring),
        )
        for person in [*people, everyone]
        if person.read or person.adjudicated
    ]
    yield "## Readers"
    head = ["Reader", "Read", "Adjudicated", "Median time"]
    if project.scheme.labels:
        head += ["Shown", "Hidden", "Difference"]
        yield (
            "*Shown* and *hidden* are the shares of readings that equalled the suggestion on every label, "
            "among the reports that a model was in doubt about. Chance decided which were hidden. "
            "Intervals are 95%."
        )
    yield table(head, [row[: len(head)] for row in rows])
    yield from _entity_following([*people, everyone])


def _left_out(project: Project) -> Blocks:
    excluded = project.reports.excluded().values_list("exclusion")
    yield "## Exclusions"
    yield table(["Reason", "Reports", "With gold"], sorted(excluded.annotate(Count("pk"), Count("gold"))))
    undecided = disputes.waiting(project).filter(report__gold=None).count()
    yield f"Reports left out because they still waited for adjudication: {undecided:,}."


class EntityCounts:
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


def _entities(scheme: Scheme, tally: EntityCounts, total: int) -> Blocks:
    if not (scheme.spans or tally.reports):
        return
    titles = {kind.key: kind.title for kind in scheme.spans}
    titles |= dict.fromkeys(sorted(tally.types.keys() - titles), "(no longer in the scheme)")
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
    if tally.codes:
        ranked = sorted(tally.codes.items(), key=lambda entry: (-entry[1], entry[0]))
        once = sum(count == 1 for _, count in ranked)
        yield "### Codes"
        yield f"Distinct codes: {len(ranked):,}. In one report only: {once:,}. These are the most frequent:"
        yield table(["Code", "Reports"], ranked[:MOST_CODES])


def _entity_agreement(project: Project) -> Blocks:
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
            lenient = "" if row.is_code else wording.in_full(it.lenient, ".2f")
            rows.append(
                (row.title, it.reports, it.examples, it.differing, wording.in_full(it.exact, ".2f"), lenient)
            )
        yield f"### Entities in {'blind' if blind else 'pre-filled'} readings"
        yield table(["Type", "Reports", "Examples", "Differing", "Exact F1", "Lenient F1"], rows)


def _entity_following(people: Sequence[ReaderFigures]) -> Blocks:
    rows = []
    for person in people:
        sides = person.entities_shown, person.entities_hidden
        if any(side.readings for side in sides):
            figures = (f"{wording.in_full(side.estimate, '.2f')}, n = {side.readings}" for side in sides)
            rows.append((person.name, *figures, wording.points(person.entity_anchoring)))
    if rows:
        yield "Exact F1 between a reader's entities and the suggested ones, among the doubtful reports:"
        yield table(["Reader", "Shown", "Hidden", "Difference"], rows)
