"""Marks gold for rebuilding, and works out which closed queue items an undo should bring back."""

from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, Max, OuterRef, Q, Subquery


def mend(apps: Any, _: object) -> None:
    apps.get_model("annotator", "Project").objects.update(gold_is_stale=True)
    items = apps.get_model("annotator", "QueueItem").objects
    imports = apps.get_model("annotator", "Verdict").objects.filter(
        report=OuterRef("report"), batch__created_at__gt=OuterRef("created_at")
    )
    items.filter(state="imported").update(answered_by=Subquery(imports.order_by("batch").values("batch")[:1]))
    # Apart from an exclusion, only the next round withdrew a pick, and only one that nobody had read.
    not_replaced = Q(round=None) | Q(round=F("project__current_round")) | Q(seats__done=True)
    newer = items.filter(report=OuterRef("report"), pk__gt=OuterRef("pk"))
    closed = items.filter(not_replaced, ~Exists(newer), state="withdrawn").exclude(report__exclusion="")
    items.filter(pk__in=closed.values("pk")).update(state="suspended")
    # Closing deleted their unread seats.
    seat = apps.get_model("annotator", "Seat")
    aside = items.filter(state__in=["imported", "suspended"]).annotate(
        last=Max("seats__number", default=0), lacking=F("project__readers_per_report") - Count("seats")
    )
    seat.objects.bulk_create(
        seat(item_id=pk, number=last + 1 + extra)
        for pk, last, lacking in aside.values_list("pk", "last", "lacking")
        for extra in range(lacking)
    )


class Migration(migrations.Migration):
    dependencies = [("annotator", "0002_undo_imports_and_exclusions")]
    operations = [migrations.RunPython(mend)]
