"""What a reader is given for one report: the answers to start from, and only what they may see."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from annotator.models import Membership, Project, QueueItem, Reading, SchemeVersion, Seat
from annotator.selectors.reading import (
    consensus,
    own_readings,
    starting_findings,
    starting_marks,
    suggested_marks,
    suggestions,
)
from mlcore.annotation import Annotation, Finding
from mlcore.rules import Mention
from mlcore.scheme import Label, Scheme, without_implied


@dataclass(frozen=True)
class ReadingTask:
    """One report, as it is put to one reader or adjudicator."""

    item: QueueItem
    version: SchemeVersion
    stated: dict[str, str]
    mentions: tuple[Mention, ...] = ()
    # Keys of the labels to look at first.
    doubts: list[str] = field(default_factory=list)
    # For a doubtful label: who says what. A state of None is a choice left empty.
    opinions: dict[str, list[tuple[str, str | None]]] = field(default_factory=dict)
    # Keys that start with no answer and need one.
    undecided: frozenset[str] = frozenset()
    # For an adjudicator: the id of the newest reading shown.
    rules_on: int | None = None
    # The reader's own earlier reading, which this task revises.
    saved: Reading | None = None
    superseded: bool = False
    # None: entities are not asked for.
    marks: starting_marks.Marks | None = None
    # None: findings are not asked for. Those of a label that is not there wait unseen until it is.
    findings: tuple[Finding, ...] | None = None
    disputed_findings: Sequence[starting_findings.DisputedFinding] = ()
    # The readings whose key words it starts from.
    follows: Sequence[Annotation] = ()

    @property
    def adjudicating(self) -> bool:
        return self.rules_on is not None

    @property
    def starts_empty(self) -> bool:
        return self.item.blind and not self.adjudicating and not self.saved


def asked(scheme: Scheme, item: QueueItem) -> list[Label]:
    return [label for label in scheme.tree if not item.only_labels or label.key in item.only_labels]


def prepare(item: QueueItem, member: Membership, seat: Seat | None) -> ReadingTask:
    saved = own_readings.latest(item, member)
    disputed = _readers_answers(item) if seat and seat.adjudicates else []
    version = _version_for(member.project, [saved] if saved else disputed)
    task = ReadingTask(item, version, version.scheme.defaults())
    round_id = item.suggested_by(member.project.current_round_id)
    if item.detailed(version.scheme):
        task = replace(task, findings=())
    if not item.blind:
        task = _with_suggestion(task, suggestions.suggest(round_id, version, item.report))
    if item.asks_for_entities(version.scheme):
        task = replace(task, marks=_starting_marks(task, round_id, [saved] if saved else disputed))
    task = replace(task, follows=[it.annotation for it in ([saved] if saved else disputed)])
    if disputed:
        task = _with_dispute(task, disputed)
    if task.findings is not None:
        task = _with_readers_findings(task, [saved] if saved else disputed)
    if saved:
        own = {key: state for key, state in saved.stated.items() if key in version.scheme.by_key}
        task = replace(task, stated=version.scheme.defaults() | own, doubts=[], undecided=frozenset())
        return replace(task, saved=saved, superseded=consensus.is_superseded(item))
    return task


def stamp(project: Project, item: QueueItem, latest: SchemeVersion) -> str:
    """Changes with whatever would put a task that was fetched ahead out of date."""
    return f"{item.pk} {item.state} {item.blind} {latest.number} {project.current_round_id}"


def _readers_answers(item: QueueItem) -> list[Reading]:
    return [reading for reading in consensus.counted_readings(item) if reading.kind == Reading.Kind.READING]


def _version_for(project: Project, earlier: list[Reading]) -> SchemeVersion:
    """The latest, unless it asks what `earlier` was never asked: Enter would answer that unseen."""
    latest, shared = project.version, consensus.diff(earlier)
    if earlier and not (
        latest.scheme.by_key.keys() <= set(shared.label_keys)
        and latest.scheme.span_types.keys() <= shared.span_types
        and latest.scheme.relation_types.keys() <= shared.relation_types
        and all(latest.scheme.links <= reading.version.scheme.links for reading in earlier)
        and all(shared.details.get(key, set()) >= {*it.details} for key, it in latest.scheme.detailed.items())
    ):
        return min((reading.version for reading in earlier), key=attrgetter("number"))
    return latest


def _with_suggestion(task: ReadingTask, suggestion: suggestions.Suggestion) -> ReadingTask:
    scheme, rules, model = task.version.scheme, suggestion.rules.labels, suggestion.labels
    keys = {label.key for label in asked(scheme, task.item)}
    mentions = tuple(mention for mention in suggestion.rules.mentions if mention.label in keys)
    mentioned = {mention.label for mention in mentions}
    findings = task.findings
    if findings is not None:
        findings = suggestions.findings_for_item(scheme, task.item, suggestion)
    keep = mentioned | set(task.item.only_labels) | {it.label for it in findings or ()}
    stated = without_implied(scheme, model, keep)
    # A parent that differs only because its child does is not a doubt of its own.
    differing = [key for key in scheme.by_key if rules.get(key) != model.get(key)]
    by_rules = without_implied(scheme, rules, keep) if differing else stated
    differing = [key for key in differing if by_rules.get(key) != stated.get(key)]
    for voter, said in suggestion.further.items():
        heeded = (key for key in said if key not in suggestion.muted.get(voter, ()))
        against = [key for key in heeded if scheme.by_key[key].contradict(said[key], model.get(key))]
        differing += _own_doubts(scheme, against, model)
    # Where a further voter finds what is suggested, that is worth seeing too.
    seconded = [
        key
        for key, state in stated.items()
        if scheme.by_key[key].asserts(state) and any(key in said for said in suggestion.further.values())
    ]
    return replace(
        task,
        stated=stated,
        mentions=mentions,
        findings=findings,
        doubts=list(dict.fromkeys(differing + _own_doubts(scheme, task.item.doubts, model))),
        opinions={
            key: [("Rules", rules.get(key)), *[("Model", model.get(key))] * suggestion.has_model]
            + [(voter, said[key]) for voter, said in suggestion.further.items() if key in said]
            for key in [*differing, *seconded]
        },
    )


def _own_doubts(scheme: Scheme, keys: list[str], labels: dict[str, str]) -> list[str]:
    """Without the parents that share a child's doubt, and the choices that are not asked."""
    doubts = [label for label in scheme.tree if label.key in keys and label.applies(labels)]
    above = {parent.key for label in doubts if label.HAS_PRESENCE for parent in scheme.ancestors(label.key)}
    return [label.key for label in doubts if label.key not in above]


def _with_dispute(task: ReadingTask, given: list[Reading]) -> ReadingTask:
    scheme, diff, outcome = task.version.scheme, consensus.diff(given), given[0].annotation.labels
    disputed = [key for key in diff.labels if key in scheme.by_key]
    names = [it.reader.username for it in given]
    split = {key for key in diff.label_keys if len({it.stated.get(key) for it in given}) > 1}
    # Where one reader stated what another only implied, they agree on the outcome.
    stated = given[0].stated | {key: outcome[key] for key in split if key in outcome}
    causes = split.intersection(disputed)
    lineage = {key: {key, *(parent.key for parent in scheme.ancestors(key))} for key in disputed}
    # A disputed label that no cause above or below it will settle needs an answer of its own.
    undecided = causes | {
        key for key in disputed if not any(key in lineage[cause] or cause in lineage[key] for cause in causes)
    }
    return replace(
        task,
        stated={key: state for key, state in (scheme.defaults() | stated).items() if key not in undecided},
        doubts=[key for key in disputed if key in undecided],
        opinions={key: list(zip(names, diff.labels[key], strict=True)) for key in disputed},
        undecided=frozenset(undecided),
        rules_on=max(reading.pk for reading in given),
    )


def _with_readers_findings(task: ReadingTask, given: Sequence[Reading]) -> ReadingTask:
    if (start := starting_findings.of_readers(task.version.scheme, given)) is None:
        return task
    findings, disputed = start
    doubts = list(dict.fromkeys([*task.doubts, *(it.label for it in disputed)]))
    return replace(task, findings=findings, disputed_findings=disputed, doubts=doubts)


def _starting_marks(
    task: ReadingTask, round_id: int | None, given: Sequence[Reading]
) -> starting_marks.Marks | None:
    item, scheme = task.item, task.version.scheme
    found = (
        suggested_marks.Suggested([])
        if item.blind
        else suggested_marks.for_item(round_id, task.version, item)
    )
    return (
        starting_marks.of_readers(scheme, given, found)
        if given
        else starting_marks.of_suggestion(scheme, found)
    )
