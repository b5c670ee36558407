"""What a reader is given for one report: the answers to start from, and only what they may see."""

from dataclasses import dataclass, field, replace

from annotator.models import Membership, QueueItem, Reading, SchemeVersion, Seat
from annotator.services.reading import gold, readings, suggestions
from mlcore.rules import Mention
from mlcore.scheme import PRESENT, Label, Scheme
from mlcore.scheme.propagation import without_implied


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
    adjudicating: bool = False
    # The reader's own earlier reading, which this sheet revises.
    saved: Reading | None = None

    @property
    def starts_empty(self) -> bool:
        return self.item.blind and not self.adjudicating and not self.saved


def asked(scheme: Scheme, item: QueueItem) -> list[Label]:
    return [label for label in scheme.tree if not item.only_labels or label.key in item.only_labels]


def prepare(item: QueueItem, member: Membership, seat: Seat | None) -> Sheet:
    version = member.project.version
    sheet = Sheet(item, version, version.scheme.defaults())
    suggestion = suggestions.suggest(member.project, version, item.report)
    if seat and not seat.done and seat.suggested != suggestion.labels:
        item.seats.filter(pk=seat.pk, reader=member.user_id).update(suggested=suggestion.labels)
    if not item.blind:
        sheet = _with_suggestion(sheet, suggestion)
    if seat and seat.adjudicates:
        sheet = _with_dispute(sheet)
    if saved := readings.latest(item, member):
        sheet = _with_own_answers(sheet, saved)
    return sheet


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
    return replace(
        sheet,
        stated=stated,
        mentions=mentions,
        doubts=list(dict.fromkeys(differing + _own_doubts(scheme, sheet.item.doubts, model))),
        opinions={key: [("Rules", rules.get(key)), ("Model", model.get(key))] for key in differing},
    )


def _own_doubts(scheme: Scheme, keys: list[str], labels: dict[str, str]) -> list[str]:
    """Without the parents that share a child's doubt, and the choices that are not asked."""
    doubts = [
        label
        for label in scheme.tree
        if label.key in keys and not (label.options and label.parent and labels.get(label.parent) != PRESENT)
    ]
    above = {parent.key for label in doubts if not label.options for parent in scheme.ancestors(label.key)}
    return [label.key for label in doubts if label.key not in above]


def _with_dispute(sheet: Sheet) -> Sheet:
    given = [reading for reading in gold.counted_readings(sheet.item) if reading.kind == Reading.Kind.READING]
    disputed = gold.disputed_keys(given)
    scheme, first = sheet.version.scheme, given[0]
    split = {
        key for key in gold.shared_keys(given) if len({reading.stated.get(key) for reading in given}) > 1
    }
    # Where one reader stated what another only implied, they agree on the outcome.
    stated = first.stated | {key: first.labels[key] for key in split if key in first.labels}
    undecided = split.intersection(disputed)
    return replace(
        sheet,
        stated={key: state for key, state in (scheme.defaults() | stated).items() if key not in undecided},
        doubts=[key for key in disputed if key in undecided] + _added_since(scheme, given),
        opinions={key: [(it.reader.username, it.labels.get(key)) for it in given] for key in disputed},
        undecided=frozenset(undecided),
        adjudicating=True,
    )


def _with_own_answers(sheet: Sheet, saved: Reading) -> Sheet:
    scheme = sheet.version.scheme
    return replace(
        sheet,
        stated=scheme.defaults()
        | {key: state for key, state in saved.stated.items() if key in scheme.by_key},
        doubts=_added_since(scheme, [saved]),
        undecided=frozenset(),
        saved=saved,
    )


def _added_since(scheme: Scheme, earlier: list[Reading]) -> list[str]:
    assessed = set(gold.shared_keys(earlier))
    return [key for key in scheme.by_key if key not in assessed]
