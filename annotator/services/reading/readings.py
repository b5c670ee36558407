"""Saves readings. None is ever lost, overwritten or counted twice.

A page may never learn the outcome of a save, which is then stored, lost, or still on its way.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone

from annotator.models import Membership, QueueItem, Reading, SchemeVersion, Seat
from annotator.selectors.reading import (
    backlog,
    consensus,
    own_readings,
    starting_findings,
    suggested_marks,
    suggestions,
)
from annotator.selectors.reading.own_readings import implied, latest
from annotator.selectors.reading.suggestions import Suggestion
from annotator.services.reading import gold, seats
from mlcore.annotation import (
    Annotation,
    Finding,
    agreeing,
    allowed_relations,
    carried_over,
    check_spans,
    rationales_for,
    under,
)
from mlcore.errors import Refusal
from mlcore.scheme import Quantity, Scheme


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
    # The round that was current when the page was made. It or the item's own gave the suggestion.
    round_id: int | None = None
    # False: the reader was not shown the words that were marked before, so those stay.
    replaces_rationales: bool = False


class Conflict(Refusal):
    def __init__(self, saved: Reading) -> None:
        super().__init__("You have already saved other answers for this report, in another tab or window.")
        self.saved = saved


def submit(item: QueueItem, member: Membership, answers: Submission) -> Reading:
    return submit_over(item, member, answers, (), None)


def _store(item: QueueItem, member: Membership, answers: Submission, suggestion: Suggestion) -> Reading:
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
    _check_still_valid(scheme, member.project.scheme, stated)
    if seat and seat.adjudicates and item.asks_for_entities(scheme):
        stated = _with_undisputed_marks(item, scheme, stated)
    if seat and seat.adjudicates and stated.findings is None and item.detailed(scheme):
        stated = replace(stated, findings=_undisputed_findings(item, scheme, stated))
    if seat and seat.adjudicates and not (previous or answers.replaces_rationales):
        stated = _with_rationales_of(consensus.counted_readings(item), item, scheme, stated)
    reading = item.readings.create(
        project=member.project,
        reader_id=member.user_id,
        revision=previous.revision + 1 if previous else 1,
        kind=_kind(seat),
        version=answers.version,
        annotation=stated.with_labels(implied(scheme, item, stated.labels)),
        stated=stated.labels,
        suggested=_suggested(item, answers, stated, suggestion),
        blind=item.blind,
        seconds=answers.seconds,
    )
    if seat:
        item.seats.filter(pk=seat.pk).update(done=True, held_until=None, ahead=False)
        gold.settle(item)
    return reading


def _to_store(item: QueueItem, answers: Submission, previous: Reading | None) -> Annotation:
    scheme = answers.version.scheme
    stated = replace(answers.stated, findings=_findings_to_store(item, scheme, answers.stated, previous))
    if previous and not answers.replaces_rationales:
        stated = _with_rationales_of([previous], item, scheme, stated)
    if not item.asks_for_entities(scheme):
        if stated.spans:
            raise Refusal("This report is not read for entities. Send its labels alone.")
        return replace(stated, spans=None, relations=None)
    if stated.spans is None and not scheme.labels:
        raise Refusal("This report is read for its entities. Send them, or an empty list if it has none.")
    check_spans(scheme, item.report.text, stated.spans or ())
    if not scheme.relations:
        stated = replace(stated, relations=None)
    # Revising the labels alone leaves the entities as they were.
    return stated.normalised().completed_by(previous.annotation if previous else Annotation())


def _with_rationales_of(
    earlier: Iterable[Reading], item: QueueItem, scheme: Scheme, stated: Annotation
) -> Annotation:
    kept = rationales_for(implied(scheme, item, stated.labels), (it.annotation for it in earlier))
    return replace(stated, rationales={**kept, **stated.rationales})


def _findings_to_store(
    item: QueueItem, scheme: Scheme, stated: Annotation, previous: Reading | None
) -> tuple[Finding, ...] | None:
    keys = item.detailed(scheme)
    if unasked := [it.label for it in stated.findings or () if it.label not in keys]:
        raise Refusal(f"This report is not read for findings of '{unasked[0]}'. Leave them out.")
    if not keys:
        return None
    if stated.findings is not None:
        return agreeing(scheme, implied(scheme, item, stated.labels), stated.findings)
    # Revising the labels alone leaves the findings as they were.
    if previous is None or previous.annotation.findings is None:
        return None
    return _kept(item, scheme, stated, previous.annotation.findings, previous.version.scheme)


def _undisputed_findings(item: QueueItem, scheme: Scheme, stated: Annotation) -> tuple[Finding, ...] | None:
    """For an adjudicator who sends labels alone."""
    if (start := starting_findings.of_readers(scheme, consensus.counted_readings(item))) is None:
        return None
    agreed, disputed = start
    labels = implied(scheme, item, stated.labels)
    for label in (scheme.by_key[it.label] for it in disputed):
        if labels.get(label.key) in label.assertions:
            raise Refusal(f"The readers differ on the findings of '{label.key}'. Send those that stand, too.")
    return _kept(item, scheme, stated, agreed, scheme)


def _kept(
    item: QueueItem, scheme: Scheme, stated: Annotation, earlier: Iterable[Finding], seen: Scheme
) -> tuple[Finding, ...]:
    return under(scheme, carried_over(scheme, implied(scheme, item, stated.labels), earlier, seen))


def _suggested(
    item: QueueItem, answers: Submission, stated: Annotation, suggestion: Suggestion
) -> Annotation:
    """The parts that the reader has answered."""
    scheme = answers.version.scheme
    suggested = Annotation(suggestion.labels)
    if stated.findings is not None:
        found = suggestions.findings_for_item(scheme, item, suggestion)
        bare = [replace(it, evidence={}, probabilities={}) for it in found]
        suggested = replace(
            suggested, findings=agreeing(scheme, implied(scheme, item, suggested.labels), bare)
        )
    if stated.spans is not None:
        entities, relations = suggested_marks.for_item(
            item.suggested_by(answers.round_id), answers.version, item
        )
        spans = tuple(entity.stated for entity in entities)
        suggested = replace(suggested, spans=spans, relations=None if stated.relations is None else relations)
    return suggested.normalised()


def _with_undisputed_marks(item: QueueItem, scheme: Scheme, stated: Annotation) -> Annotation:
    """An adjudicator may leave out only those states and relations on which the readers agree."""
    diff = consensus.diff([it for it in consensus.counted_readings(item) if it.kind == Reading.Kind.READING])
    if stated.spans is None:
        if diff.spans or diff.agreed.spans:
            raise Refusal(
                "The readers marked entities on this report. Send those that stand with your labels."
            )
        return stated
    if stated.relations is None and allowed_relations(scheme, diff.relations, stated.spans):
        raise Refusal("The readers differ on the relations. Send those that stand, too.")
    if any(span in diff.states and not span.state for span in stated.spans):
        raise Refusal("The readers differ on an entity's state. Send its state, too.")
    return stated.completed_by(diff.agreed)


def _check_still_valid(seen: Scheme, scheme: Scheme, stated: Annotation) -> None:
    changed = [
        label.title
        for label in scheme.labels
        if label.key in stated.labels
        and not (label.accepts(stated.labels[label.key]) and _same_unit(label, seen.by_key.get(label.key)))
    ]
    for finding in under(scheme, stated.findings or ()):
        for detail in (scheme.detail_types[key] for key in finding.details.keys() & scheme.detail_types):
            value = finding.details[detail.key]
            fits = (
                detail.is_number and not detail.fault(value)
                if isinstance(value, int | float)
                else value in detail.options
            )
            if not (fits and _same_unit(detail, seen.detail_types.get(detail.key))):
                changed.append(detail.title)
    if changed:
        raise Refusal(f"The answers for '{changed[0]}' changed while this page was open. Reload it.")


def _same_unit(now: object, then: object) -> bool:
    return not (isinstance(now, Quantity) and isinstance(then, Quantity)) or now.unit == then.unit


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


def stored_among(item: QueueItem, member: Membership, sent: Iterable[Submission]) -> Reading | None:
    """The member's latest reading of the item, if it is one of those sent."""
    for answers in sent:
        reading = own_readings.latest(item, member)
        if reading is None:
            break
        with suppress(Refusal):
            if _to_store(item, answers, reading) == reading.as_stated:
                return reading
    return None


def submit_over(
    item: QueueItem,
    member: Membership,
    answers: Submission,
    earlier: Iterable[Submission],
    known_skip: str | None,
) -> Reading:
    """Save in place of the same page's `earlier` saves, unless the reader has skipped the report since."""
    # The rules run before the lock is taken.
    suggestion = suggestions.suggest(item.suggested_by(answers.round_id), answers.version, item.report)
    with transaction.atomic():
        item.lock()
        skipped = last_skip(item, member)
        if known_skip is not None and skipped not in ("", known_skip):
            raise Overtaken
        if own := stored_among(item, member, earlier):
            answers = replace(answers, revision=own.revision)
        if skipped:
            item.skips.filter(reader=member.user_id).delete()
        return _store(item, member, answers, suggestion)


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
