"""Readers' flags and proposed terms."""

from django.utils import timezone

from annotator.models import Membership, Note, QueueItem, Reason
from mlcore.errors import Refusal
from mlcore.records import TEST
from mlcore.scheme import literal_term

LONGEST_NOTE = 2000


def flag(item: QueueItem, member: Membership, text: str) -> Note:
    return _add(item, member, text, "")


def takes_terms(item: QueueItem) -> bool:
    """One answer for every blind report but a pilot's: else it would tell which are the evaluation set."""
    return item.report.split != TEST and (not item.blind or item.reason == Reason.PILOT)


def propose_term(item: QueueItem, member: Membership, words: str, key: str) -> Note:
    if not takes_terms(item):
        raise Refusal(
            "This report tests the rules, so its words may not shape them. Propose them from another."
        )
    if key not in member.project.scheme.by_key:
        raise Refusal("The scheme no longer has that label. Reload the page.")
    return _add(item, member, literal_term(words), key)


def _add(item: QueueItem, member: Membership, text: str, key: str) -> Note:
    # A request that is sent twice makes one note.
    fields = {"report_id": item.report_id, "author_id": member.user_id, "text": text, "label_key": key}
    return member.project.notes.filter(closed_at=None, **fields).first() or member.project.notes.create(
        **fields
    )


def close(note: Note) -> None:
    Note.objects.filter(pk=note.pk, closed_at=None).update(closed_at=timezone.now())


def reopen(note: Note) -> None:
    Note.objects.filter(pk=note.pk).update(closed_at=None)
