"""A release's data sheet: what its gold holds, how that was chosen, and how far its readers agreed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from annotator.models import Project, Release
from annotator.selectors.export import conduct
from annotator.selectors.export.entity_counts import EntityCounts, entities, relations
from annotator.selectors.export.finding_counts import FindingCounts, findings_and_numbers
from annotator.selectors.export.markdown import Blocks, code_block, escape, table
from annotator.selectors.quality import disputes, reader_figures
from annotator.selectors.quality.reader_figures import ReaderFigures
from mlcore.evaluation import wording
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Scheme, dump_scheme

FORMAT = 1
STATES = (PRESENT, UNCERTAIN, ABSENT, UNMENTIONED)
COLUMNS = {"split": "Split", "site": "Site", "source": "Source", "scheme_version": "Scheme version"}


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
            self.entities.add(record["spans"], record.get("relations"))
        return record


def write(release: Release, tally: GoldCounts) -> str:
    project, scheme = release.project, release.version.scheme
    blocks = [
        *_identity(release),
        *_counts(tally),
        *_labels(scheme, tally, release.count),
        *findings_and_numbers(scheme, tally.findings, release.count),
        *entities(scheme, tally.entities, release.count),
        *relations(scheme, tally.entities, release.count),
        *_sampling(project),
        *conduct.rounds(project),
        *conduct.label_agreement(project),
        *conduct.entity_agreement(project),
        *_readers(project),
        *_left_out(project),
        f"## Scheme, version {release.version.number}",
        code_block(dump_scheme(scheme), "yaml"),
    ]
    return "\n\n".join(blocks) + "\n"


def _identity(release: Release) -> Blocks:
    yield f"# Data sheet: {escape(release.project.name)}, release {escape(release.name)}"
    if release.project.synthetic:
        yield conduct.SYNTHETIC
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
    yield "## Sampling"
    yield from conduct.sampling(project)
    held_out = conduct.evaluation_sample(project)
    facts = {
        "Reports in the archive": project.reports.included().count(),
        "Evaluation set, drawn at random": held_out.drawn,
        "Evaluation set, marked in an imported file": held_out.marked,
        "Evaluation set, in this release": held_out.read,
        "Readers for each report": project.readers_per_report,
        "Share of reports with that many readers": f"{project.overlap_percent}%",
        "Share of a round's doubtful reports read blind": f"{project.hidden_percent}%",
    }
    yield table(["At the time of freezing", "Value"], facts.items())


def _readers(project: Project) -> Blocks:
    people, everyone = reader_figures.of_team(project)
    rows = [
        (
            person.name,
            len(person.read),
            len(person.adjudicated),
            wording.seconds(person.pace),
            *conduct.anchoring(person),
        )
        for person in [*people, everyone]
        if person.read or person.adjudicated
    ]
    yield "## Readers"
    head = ["Reader", "Read", "Adjudicated", "Median time"]
    if project.scheme.labels:
        head += ["Shown", "Hidden", "Difference"]
        yield conduct.ANCHORING
    yield table(head, [row[: len(head)] for row in rows])
    yield from _entity_following([*people, everyone])


def _left_out(project: Project) -> Blocks:
    yield "## Exclusions"
    yield table(["Reason", "Reports", "With gold"], conduct.exclusions(project))
    undecided = disputes.waiting(project).filter(report__gold=None).count()
    yield f"Reports left out because they still waited for adjudication: {undecided:,}."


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
