"""What readers leave for the admins: flags, proposed terms, and readings that came too late to count."""

from django.db.models import Q, QuerySet

from annotator.models import Note, Project, QueueItem, Reading
from annotator.models.schemes import scheme_of
from annotator.selectors import finding_lines
from annotator.selectors.finding_lines import FindingLine
from mlcore.annotation import Relation, Span
from mlcore.records import TEST


def notes(project: Project, closed: bool) -> QuerySet[Note]:
    # A term taken from a report that has since joined the evaluation set would tune the rules on it.
    rows = project.notes.filter(Q(label_key="") | ~Q(report__split=TEST), closed_at__isnull=not closed)
    order = ["-closed_at", "-pk"] if closed else ["-pk"]
    return rows.select_related("report", "author").order_by(*order)


def late_readings(project: Project) -> QuerySet[Reading]:
    rows = project.readings.current().filter(kind=Reading.Kind.LATE)
    return rows.select_related("item__report", "reader").order_by("-pk")


def labels(reading: Reading) -> list[tuple[str, str]] | None:
    """The titles and states that a reading stated. None while an admin must not see them."""
    if _is_veiled(reading):
        return None
    return [
        (label.title, label.shown(state))
        for label in scheme_of(reading.version_id).tree
        if (state := reading.stated.get(label.key)) and state != label.default
    ]


def details(reading: Reading) -> list[FindingLine]:
    """Each single finding that it described. Hidden when its labels are."""
    described = () if _is_veiled(reading) else reading.annotation.findings or ()
    return [finding_lines.line(scheme_of(reading.version_id), it) for it in described if it.details]


def marks(reading: Reading) -> list[Span | Relation]:
    """The entities and relations that it marked. Hidden when its labels are."""
    said = reading.annotation
    return [] if _is_veiled(reading) else [*(said.spans or ()), *(said.relations or ())]


def _is_veiled(reading: Reading) -> bool:
    # An admin may be a reader too, with this report still ahead of them.
    return reading.item.report.split == TEST or reading.item.state in QueueItem.WAITING
