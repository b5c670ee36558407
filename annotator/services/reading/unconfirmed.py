"""Saves whose outcome the reader's page never learned: they may be stored, lost, or still on their way."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from annotator.models import Membership, QueueItem, Reading
from annotator.selectors.reading import own_answers
from annotator.services.reading import readings, seats
from mlcore.errors import Refusal


class Overtaken(Refusal):
    def __init__(self) -> None:
        super().__init__("You have skipped this report since this page opened it.")


def last_skip(item: QueueItem, member: Membership) -> str:
    """Names the member's latest skip of the item. Empty: there is none."""
    skip = item.skips.filter(reader=member.user_id).first()
    return skip.created_at.isoformat() if skip else ""


def stored(item: QueueItem, member: Membership, sent: Iterable[readings.Answers]) -> Reading | None:
    """The member's latest reading of the item, if it is one of those sent."""
    for answers in sent:
        reading = own_answers.latest(item, member)
        if reading is None:
            break
        if answers.stated.normalised().completed_by(reading.annotation) == reading.as_stated:
            return reading
    return None


@transaction.atomic
def submit_over(
    item: QueueItem,
    member: Membership,
    answers: readings.Answers,
    earlier: Iterable[readings.Answers],
    known_skip: str | None,
) -> Reading:
    """Save in place of the same page's `earlier` saves, unless the reader has skipped the report since."""
    item.lock()
    if known_skip is not None and last_skip(item, member) not in ("", known_skip):
        raise Overtaken
    if own := stored(item, member, earlier):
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
