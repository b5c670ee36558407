"""Stores the chances that an enlargement has raised. That may rewrite every report, so most go in pieces."""

from collections.abc import Iterator

import numpy as np
from django.db import transaction

from annotator.models import RaisedChance, Report
from annotator.storage.bulk import chunks
from mlcore.annotation import Floats, Rows


def store(report_ids: Rows, chances: Floats) -> None:
    for piece in _pieces(report_ids, chances):
        _raise(piece)


def note(report_ids: Rows, chances: Floats) -> None:
    """In the transaction of the draw, so that none is lost if the process ends before it has stored them."""
    RaisedChance.objects.bulk_create(_pieces(report_ids, chances))


def store_noted() -> None:
    for pk in list(RaisedChance.objects.order_by("pk").values_list("pk", flat=True)):
        with transaction.atomic():
            # Another process may have been quicker.
            for piece in RaisedChance.objects.filter(pk=pk):
                _raise(piece)
                piece.delete()


def _pieces(report_ids: Rows, chances: Floats) -> Iterator[RaisedChance]:
    for chance in np.unique(chances).tolist():
        for chunk in chunks(report_ids[chances == chance].tolist()):
            yield RaisedChance(chance=chance, report_ids=chunk)


def _raise(piece: RaisedChance) -> None:
    lower = Report.objects.filter(pk__in=piece.report_ids, evaluation_chance__lt=piece.chance)
    lower.update(evaluation_chance=piece.chance)
