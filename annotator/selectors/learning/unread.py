"""Which reports a round may label automatically or queue, told without holding the archive."""

from django.db.models import QuerySet

from annotator.models import Project, QueueItem
from annotator.models.reports import text_hash
from annotator.selectors.reading import backlog
from mlcore.records import TEST, Record


def replaceable(project: Project) -> QuerySet[QueueItem]:
    """The earlier rounds' picks that nobody has taken."""
    return backlog.unclaimed(project.items.filter(round__isnull=False, state__in=QueueItem.UNANSWERED))


def staying(project: Project) -> QuerySet[QueueItem]:
    return project.items.filter(state__in=QueueItem.WAITING).exclude(pk__in=replaceable(project))


class Unread:
    def __init__(self, project: Project) -> None:
        evaluation = list(project.reports.included().filter(split=TEST).values_list("text_hash", "patient"))
        self._evaluation_texts = {text for text, _ in evaluation}
        self._evaluation_patients = {patient for _, patient in evaluation} - {""}
        self._taken_texts = {
            *project.gold.filter(report__exclusion="").values_list("report__text_hash", flat=True),
            *staying(project).filter(report__exclusion="").values_list("report__text_hash", flat=True),
        }

    def holds(self, record: Record) -> bool:
        """It has no gold, and shares neither its patient nor its text with the evaluation set."""
        return not (
            record.is_gold
            or record.patient in self._evaluation_patients
            or text_hash(record.text) in self._evaluation_texts
        )

    def may_be_picked(self, record: Record) -> bool:
        return self.holds(record) and text_hash(record.text) not in self._taken_texts
