"""What must hold of a project, worked out apart from the code that keeps it so."""

import io
from collections import Counter
from contextlib import contextmanager

from django.apps import apps
from django.db import transaction

from annotator.models import Gold, QueueItem, Seat, Verdict
from annotator.selectors import progress
from annotator.selectors.columns.reports import Columns
from annotator.selectors.conditions import Condition, Wanted
from annotator.selectors.export import exports
from annotator.selectors.export.export_file import Export
from annotator.services.backup import tables
from annotator.services.reading import gold
from mlcore.scheme import propagate

_REPORT = ("text", "site", "patient", "date", "meta", "split", "evaluation_chance", "exclusion", "edition")


def _gold_rows(project):
    return list(Gold.objects.filter(project=project).order_by("pk").values())


def state_of(project):
    """All that an undo must bring back. Who has a report open, and who skipped it, may change."""
    project.refresh_from_db()
    current = project.reports.current().values_list("external_id", *_REPORT, "search_text__folded")
    waiting = project.items.filter(state__in=QueueItem.WAITING).order_by("pk")
    seats = Seat.objects.filter(item__in=waiting)
    return {
        "reports": {row[0]: row[1:] for row in current},
        "revisions": list(project.reports.order_by("pk").values_list("pk", "patient", "replaced")),
        "gold": _gold_rows(project),
        "queue": list(waiting.values_list("pk", "state", "reason", "priority", "blind", "only_labels")),
        "seats": Counter(seats.values_list("item", "done")),
        "reserved": set(seats.filter(held_until=None).exclude(reader=None).values_list("item", "reader")),
        "models": (project.current_round_id, project.pinned_round_id),
        "imports": project.batches.count(),
    }


def every_row():
    stored = tables.stored_in(apps).items()
    return {
        label: list(model.objects.order_by("pk").values())
        for label, model in stored
        if label.startswith("annotator.") or label == "auth.user"
    }


@contextmanager
def gold_unchanged(project):
    before = _gold_rows(project)
    yield
    assert _gold_rows(project) == before


def settled(project):
    return set(project.items.filter(state="settled").values_list("pk", flat=True))


def have_their_readings(project, item_ids):
    for item in project.items.filter(pk__in=item_ids):
        assert len(item.verdict.readers) >= project.readers_per_report


def last_question(report):
    """The item whose verdict is the report's newest, or None if that is an import's."""
    verdicts = Verdict.objects.filter(report=report)
    return max(verdicts, key=lambda verdict: (verdict.item or verdict.batch).created_at).item


def deciding(item):
    counted = item.readings.current().exclude(kind="late")
    return counted.filter(kind="adjudication") or counted


def is_refusal(job):
    return job.state == "failed" and "unexpected" not in job.message


def import_accounts_for(given, outcome, before, after):
    was, now = before["reports"], after["reports"]
    assert outcome.records == len(given)
    assert outcome.added == len(now.keys() - was.keys())
    assert outcome.corrected == len(after["revisions"]) - len(before["revisions"]) - outcome.added
    named = {report_id for ids in outcome.changed.values() for report_id in ids}
    assert {report_id for report_id in was if now[report_id] != was[report_id]} <= named
    for record in given:
        is_stored = record.id in now and now[record.id][0] == record.text
        assert is_stored or record.is_cancelled or record.id in outcome.outdated


def gold_is_what_people_said(project, said):
    """Each state follows from one answer, under the scheme that its author saw."""
    for row in Gold.objects.filter(project=project).select_related("report"):
        theirs = [it[2:] for it in said if it[:2] == (row.report.external_id, row.report.text)]
        supported = {
            implied
            for scheme, it in theirs
            for answer in it.labels.items()
            for implied in [answer, *propagate(scheme, dict([answer])).items()]
        }
        assert set(row.annotation.labels.items()) <= supported
        marked = [set(it.spans) for _, it in theirs if it.spans is not None]
        assert row.annotation.spans is None or any(set(row.annotation.spans) <= spans for spans in marked)
        given = [finding for _, it in theirs for finding in it.findings or ()]
        for finding in row.annotation.findings or ():
            assert row.annotation.labels[finding.label] in ("present", "uncertain")
            own = [it.details.items() for it in given if it.label == finding.label]
            assert not finding.details or any(finding.details.items() <= details for details in own)
    with gold_unchanged(project), transaction.atomic():
        gold.refresh(project, project.reports.values_list("pk", flat=True))


def findings_reached_the_gold(item):
    """Those of the report's newest verdict, where they have details."""

    def counted(annotation):
        return Counter(
            (it.label, *sorted(it.details.items())) for it in annotation.findings or () if it.details
        )

    assert counted(item.verdict.annotation) <= counted(Gold.objects.get(report=item.report).annotation)


def the_queue_can_be_finished(project):
    items = project.items.select_related("report", "verdict").prefetch_related("seats")
    for item in items:
        unread = [seat.adjudicates for seat in item.seats.all() if not seat.done]
        assert hasattr(item, "verdict") == (item.state == "settled")
        if item.state in QueueItem.WAITING:
            assert not item.report.exclusion
            assert set(unread) == {item.state == "disputed"}
        if item.state == "open":
            assert len(item.seats.all()) >= project.readers_per_report
            assert item.blind or item.report.split != "test"
        if item.state == "suspended":
            assert item.report.exclusion
        if item.state == "imported":
            assert item.answered_by.verdicts.filter(report=item.report).exists()
    waiting = {item.report_id for item in items if item.state in QueueItem.WAITING}
    assert {it.pk for it in project.reports.included().filter(split="test", gold=None)} <= waiting


def counts_are_those_of_the_exports(project, overview):
    def exported(what):
        return len(list(exports.EXPORTS[what](project, project.reports.included())))

    shown = progress.of_project(project)
    counts = {
        "reports": shown.reports,
        "gold": shown.gold,
        "queue": shown.waiting_total,
        "auto": shown.automatic,
    }
    assert counts == {what: exported(what) for what in counts}
    assert f"Automatic labels</dt><dd>{exported('auto')}</dd>" in overview.text
    if project.scheme.detailed:
        _findings_agree_with_labels_rows_and_searches(project)


def _findings_agree_with_labels_rows_and_searches(project):
    reports = project.reports.included()
    for what in "gold", "labels", "predictions":
        records = list(exports.EXPORTS[what](project, reports))
        found = [(it, finding) for it in records for finding in it.get("findings", ())]
        assert all(it["labels"][finding["label"]] in ("present", "uncertain") for it, finding in found)
        assert Export(what, "csv", "finding").write(project, reports, io.BytesIO()) == len(found)
    for key in project.scheme.detailed:
        large = Condition(key, source="gold", details={"size": Wanted(least=6)})
        met = (columns := Columns(project)).as_q(large.met_by(columns))
        assert set(reports.filter(met).values_list("external_id", flat=True)) == {
            it["id"]
            for it in exports.gold(project, reports)
            if any(large.admits(project.scheme, finding) for finding in it.get("findings", ()))
        }
