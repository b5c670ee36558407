"""Double reading in a lab."""

from datetime import timedelta

from django.utils import timezone

from annotator.models import Seat
from annotator.services.project import projects


def read_twice(lab, answers, **item_fields):
    """Rosa and Ben read one new report for each pair of answers on effusion. Returns the items."""
    projects.configure(lab.project, {"readers_per_report": 2})
    lab.queue(len(answers))
    lab.project.items.filter(state="open").update(**item_fields)
    items = []
    for rosas, bens in answers:
        items.append(lab.read(lab.rosa, effusion=rosas).item)
        lab.read(lab.ben, effusion=bens)
    return items


def let_holds_run_out():
    Seat.objects.filter(held_until__isnull=False).update(held_until=timezone.now() - timedelta(seconds=1))
