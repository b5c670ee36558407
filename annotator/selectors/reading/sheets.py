"""What a reader is given for one report: the answers to start from, and only what they may see."""

from dataclasses import dataclass, field, replace
from operator import attrgetter

from annotator.models import Membership, Project, QueueItem, Reading, SchemeVersion, Seat
from annotator.selectors.reading import (
    consensus,
    entity_sheets,
    entity_suggestions,
    own_answers,
    suggestions,
)
from mlcore.rules import Mention
from mlcore.scheme import Label, Scheme, without_implied


@dataclass(frozen=True)
class Sheet:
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
    # The reader's own earlier reading, which this sheet revises.
    saved: Reading | None = None
    superseded: bool = False
    # None: entities are not asked for.
    entities: list[entity_sheets.Shown] | None = None

    @property
    def adjudicating(self) -> bool:
        return self.rules_on is not None

    @property
    def starts_empty(self) -> bool:
        return self.item.blind and not self.adjudicating and not self.saved


def asked(scheme: Scheme, item: QueueItem) -> list[Label]:
    return [label for label in scheme.tree if not item.only_labels or label.key in item.only_labels]


def prepare(item: QueueItem, member: Membership, seat: Seat | None) -> Sheet:
    saved = own_answers.latest(item, member)
    disputed = _readers_answers(item) if seat and seat.adjudicates else []
    version = _version_for(member.project, [saved] if saved else disputed)
    sheet = Sheet(item, version, version.scheme.defaults())
    if not item.blind:
        sheet = _with_suggestion(
            sheet, suggestions.suggest(member.project.current_round_id, version, item.report)
        )
    if item.asks_for_entities(version.scheme):
        found = (
            [] if item.blind else entity_suggestions.for_item(member.project.current_round_id, version, item)
        )
        sheet = replace(sheet, entities=entity_sheets.starting(version.scheme, found, disputed, saved))
    if disputed:
        sheet = _with_dispute(sheet, disputed)
    if saved:
        own = {key: state for key, state in saved.stated.items() if key in version.scheme.by_key}
        sheet = replace(sheet, stated=version.scheme.defaults() | own, doubts=[], undecided=frozenset())
        return replace(sheet, saved=saved, superseded=consensus.is_superseded(item))
    return sheet


def _readers_answers(item: QueueItem) -> list[Reading]:
    return [reading for reading in consensus.counted_readings(item) if reading.kind == Reading.Kind.READING]


def _version_for(project: Project, earlier: list[Reading]) -> SchemeVersion:
    """The latest, unless it asks what `earlier` was never asked: Enter would answer that unseen."""
    latest, shared = project.version, consensus.diff(earlier)
    if earlier and not (
        latest.scheme.by_key.keys() <= set(shared.label_keys)
        and latest.scheme.span_types.keys() <= shared.span_types
    ):
        return min((reading.version for reading in earlier), key=attrgetter("number"))
    return latest


def _with_suggestion(sheet: Sheet, suggestion: suggestions.Suggestion) -> Sheet:
    scheme, rules, model = sheet.version.scheme, suggestion.rules.labels, suggestion.labels
    keys = {label.key for label in asked(scheme, sheet.item)}
    mentions = tuple(mention for mention in suggestion.rules.mentions if mention.label in keys)
    mentioned = {mention.label for mention in mentions}
    keep = mentioned | set(sheet.item.only_labels)
    stated = without_implied(scheme, model, keep)
    # A parent that differs only because its child does is not a doubt of its own.
    differing = [key for key in scheme.by_key if rules.get(key) != model.get(key)]
    by_rules = without_implied(scheme, rules, keep) if differing else stated
    differing = [key for key in differing if by_rules.get(key) != stated.get(key)]
    for said in suggestion.further.values():
        against = [key for key in said if _contradict(scheme.by_key[key], said[key], model.get(key))]
        differing += _own_doubts(scheme, against, model)
    return replace(
        sheet,
        stated=stated,
        mentions=mentions,
        doubts=list(dict.fromkeys(differing + _own_doubts(scheme, sheet.item.doubts, model))),
        opinions={
            key: [("Rules", rules.get(key)), ("Model", model.get(key))]
            + [(voter, said[key]) for voter, said in suggestion.further.items() if key in said]
            for key in differing
        },
    )


def _contradict(label: Label, one: str | None, other: str | None) -> bool:
    """By more than `absent` against `unmentioned`."""
    return one != other and (one in label.assertions or other in label.assertions)


def _own_doubts(scheme: Scheme, keys: list[str], labels: dict[str, str]) -> list[str]:
    """Without the parents that share a child's doubt, and the choices that are not asked."""
    doubts = [label for label in scheme.tree if label.key in keys and label.applies(labels)]
    above = {parent.key for label in doubts if label.HAS_PRESENCE for parent in scheme.ancestors(label.key)}
    return [label.key for label in doubts if label.key not in above]


def _with_dispute(sheet: Sheet, given: list[Reading]) -> Sheet:
    scheme, diff, outcome = sheet.version.scheme, consensus.diff(given), given[0].annotation.labels
    disputed, names = (
        [key for key in diff.labels if key in scheme.by_key],
        [it.reader.username for it in given],
    )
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
        sheet,
        stated={key: state for key, state in (scheme.defaults() | stated).items() if key not in undecided},
        doubts=[key for key in disputed if key in undecided],
        opinions={key: list(zip(names, diff.labels[key], strict=True)) for key in disputed},
        undecided=frozenset(undecided),
        rules_on=max(reading.pk for reading in given),
    )
