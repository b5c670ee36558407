"""A patient's other reports, for comparison. They come as text alone, so they give no answer away."""

from django.db.models import F, Q, QuerySet

from annotator.models import Membership, QueueItem, Report
from mlcore.errors import Refusal

MOST_SHOWN = 20


def before(item: QueueItem, member: Membership) -> QuerySet[Report]:
    """Newest first, and then those that may be earlier, for want of a date."""
    own = {"reader": member.user_id}
    if not (item.seats.filter(**own).exists() or item.readings.filter(**own).exists()):
        raise Refusal("That report has gone to another reader, or has left the queue.")
    report = item.report
    others = member.project.reports.included().filter(patient=report.patient)
    others = others.exclude(patient="").exclude(external_id=report.external_id)
    if report.date:
        others = others.filter(Q(date__lte=report.date) | Q(date=None))
    return others.order_by(F("date").desc(nulls_last=True), "-pk")
