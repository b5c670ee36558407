"""Saves readings. None is ever lost, overwritten or counted twice.

A page may never learn the outcome of a save, which is then stored, lost, or still on its way.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone

from annotator.models import Membership, QueueItem, Reading, SchemeVersion, Seat
from annotator.selectors.reading import backlog, consensus, own_readings, suggestions
from annotator.selectors.reading.own_readings import implied, latest
from annotator.services.reading import gold, readings, seats
from mlcore.annotation import Annotation, check_spans
from mlcore.errors import Refusal
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Submission:
    # The version that the reader had on screen, which may no longer be the latest.
    version: SchemeVersion
    # Before propagation.
    stated: Annotation
    # The revision of their own reading that they started from; 0 for none.
    revision: int = 0
    seconds: float | None = None
    # For an adjudicator: the id of the newest reading that they had on screen.
    rules_on: int | None = None
    # The round that was current when the page was made, and so gave the suggestion.
    round_id: int | None = None


class Conflict(Refusal):
    def __init__(self, saved: Reading) -> None:
        super().__init__("You have already saved other answers for this report, in another tab or window.")
        self.saved = saved


@transaction.atomic
def submit(item: QueueItem, member: Membership, answers: Submission) -> Reading:
    item.lock()
    previous = latest(item, member)
    scheme, stated = answers.version.scheme, _to_store(item, answers, previous)
    repeated = previous and previous.as_stated == stated
    if previous and repeated and previous.kind != Reading.Kind.LATE:
        return previous
    seat = _seat_for(item, member)
    if previous and repeated and seat is None:
        return previous
    if previous and previous.revision != answers.revision and not repeated:
        raise Conflict(previous)
    if answers.rules_on and item.readings.filter(kind=Reading.Kind.READING, pk__gt=answers.rules_on).exists():
        raise Refusal("A reader has revised their answers since you opened this report. Reload the page.")
    _check_still_valid(member.project.scheme, stated.labels)
    if seat and seat.adjudicates and stated.spans is None and item.asks_for_entities(scheme):
        _check_no_entity_is_dropped(item)
    reading = item.readings.create(
        project=member.project,
        reader_id=member.user_id,
        revision=previous.revision + 1 if previous else 1,
        kind=_kind(seat),
        version=answers.version,
        annotation=stated.with_labels(implied(scheme, item, stated.labels)),
        stated=stated.labels,
        suggested=_suggested(item, answers, with_entities=stated.spans is not None),
        blind=item.blind,
        seconds=answers.seconds,
    )
    item.skips.filter(reader=member.user_id).delete()
    if seat:
        item.seats.filter(pk=seat.pk).update(done=True, held_until=None)
        gold.settle(item)
    return reading


def _to_store(item: QueueItem, answers: Submission, previous: Reading | None) -> Annotation:
    scheme, stated = answers.version.scheme, answers.stated
    if not item.asks_for_entities(scheme):
        if stated.spans:
            raise Refusal("This report is not read for entities. Send its labels alone.")
        return replace(stated, spans=None)
    if stated.spans is None and not scheme.labels:
        raise Refusal("This report is read for its entities. Send them, or an empty list if it has none.")
    check_spans(scheme, item.report.text, stated.spans or ())
    # Revising the labels alone leaves the entities as they were.
    return stated.normalised().completed_by(previous.annotation if previous else Annotation())


def _suggested(item: QueueItem, answers: Submission, with_entities: bool) -> Annotation:
    labels = suggestions.suggest(answers.round_id, answers.version, item.report).labels
    if not with_entities:
        return Annotation(labels)
    entities = suggestions.entities_for_item(answers.round_id, answers.version, item)
    return Annotation(labels, tuple(entity.span for entity in entities)).normalised()


def _check_no_entity_is_dropped(item: QueueItem) -> None:
    diff = consensus.diff(consensus.counted_readings(item))
    if diff.spans or diff.agreed.spans:
        raise Refusal("The readers marked entities on this report. Send those that stand with your labels.")


def _check_still_valid(scheme: Scheme, stated: Mapping[str, str]) -> None:
    for label in scheme.labels:
        if label.key in stated and stated[label.key] not in label.states:
            raise Refusal(f"The answers for '{label.title}' changed while this page was open. Reload it.")


def _seat_for(item: QueueItem, member: Membership) -> Seat | None:
    own = item.seats.filter(reader=member.user_id).first()
    if own and own.done:
        backlog.check_role(member, own)
    # A late reader must not slip into the adjudicator's seat without having seen the answers.
    return own or (seats.take(item, member) if item.state == QueueItem.State.OPEN else None)


def _kind(seat: Seat | None) -> Reading.Kind:
    if seat is None:
        return Reading.Kind.LATE
    return Reading.Kind.ADJUDICATION if seat.adjudicates else Reading.Kind.READING


class Overtaken(Refusal):
    def __init__(self) -> None:
        super().__init__("You have skipped this report since this page opened it.")


def last_skip(item: QueueItem, member: Membership) -> str:
    """Names the member's latest skip of the item. Empty: there is none."""
    skip = item.skips.filter(reader=member.user_id).first()
    return skip.created_at.isoformat() if skip else ""


def stored_among(item: QueueItem, member: Membership, sent: Iterable[readings.Submission]) -> Reading | None:
    """The member's latest reading of the item, if it is one of those sent."""
    for answers in sent:
        reading = own_readings.latest(item, member)
        if reading is None:
            break
        if answers.stated.normalised().completed_by(reading.annotation) == reading.as_stated:
            return reading
    return None


@transaction.atomic
def submit_over(
    item: QueueItem,
    member: Membership,
    answers: readings.Submission,
    earlier: Iterable[readings.Submission],
    known_skip: str | None,
) -> Reading:
    """Save in place of the same page's `earlier` saves, unless the reader has skipped the report since."""
    item.lock()
    if known_skip is not None and last_skip(item, member) not in ("", known_skip):
        raise Overtaken
    if own := stored_among(item, member, earlier):
        answers = replace(answers, revision=own.revision)
    return readings.submit(item, member, answers)


def has_arrived(item: QueueItem, member: Membership, known_revision: int) -> bool:
    return item.readings.filter(reader=member.user_id, revision__gt=known_revision).exists()


@transaction.atomic
def skip_unless_arrived(item: QueueItem, member: Membership, known_revision: int) -> bool:
    """Returns whether the report was skipped. If so, a save that is still on its way will be refused."""
    item.lock()
    if has_arrived(item, member, known_revision):
        return False
    seats.skip(item, member)
    item.skips.filter(reader=member.user_id).update(created_at=timezone.now())
    return True
