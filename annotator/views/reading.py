"""The reading room. An htmx request gets the task alone; any other gets the whole page."""

import json
from collections import Counter
from typing import Any

from django.http import HttpResponse, HttpResponseNotModified, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotator.forms.reading import RELOAD, AnswersForm, CodesForm, LeavingForm, NoteForm, ValueForm
from annotator.models import QueueItem, Reading, Seat
from annotator.models.schemes import scheme_of
from annotator.selectors import best_answers, progress
from annotator.selectors.reading import backlog, codes, earlier_reports, own_readings, tasks
from annotator.services.learning import rounds
from annotator.services.privacy import audit
from annotator.services.reading import notes, readings, seats
from annotator.views import entity_display, finding_rows, highlight, label_rows
from annotator.views.access import ProjectRequest, for_members, for_readers
from annotator.views.shared import page_of
from mlcore.annotation import Relation, Span
from mlcore.errors import Refusal
from mlcore.scheme import ABSENT, UNMENTIONED, Scheme
from mlcore.text import language

# Longer words find no better codes, and would slow the search.
LONGEST_SEARCH = 300


def _item(request: ProjectRequest, item_id: int) -> QueueItem:
    item = get_object_or_404(request.project.items.select_related("report"), pk=item_id)
    audit.noted(request).addressed = [item.report.external_id]
    return item


def _show(
    request: ProjectRequest, item: QueueItem | None, seat: Seat | None, **context: object
) -> HttpResponse:
    mine = progress.of_reader(request.member)
    context["mine"] = mine = mine.one_further() if context.get("ahead") else mine
    if item is None:
        context["outlook"] = backlog.outlook(request.member)
    else:
        task = tasks.prepare(item, request.member, seat)
        rows = label_rows.rows(task)
        context |= {
            "task": task,
            "item": item,
            "rows": rows,
            "rationales": label_rows.rationales(task),
            "folds": any(row.folded for row in rows),
            "doubts": [row.label.title for row in rows if row.doubtful],
            "segments": highlight.segments(item.report.text, task.mentions),
            "is_unfamiliar": not item.blind
            and best_answers.is_unfamiliar(
                item.suggested_by(request.project.current_round_id), item.report_id
            ),
            "has_seat": seat is not None,
            "stamp": tasks.stamp(request.project, item, task.version),
            "fetches_ahead": not (task.saved or task.adjudicating)
            and seats.is_worth_fetching_ahead(mine.waiting),
            "last_skip": readings.last_skip(item, request.member),
            "takes_terms": notes.takes_terms(item),
            "spellings": json.dumps(language(task.version.scheme.language).spellings),
        }
        if task.findings is not None:
            context |= finding_rows.for_script(task)
        if task.marks is not None:
            context |= entity_display.for_script(request.project, task.version.scheme, task.marks)
    return render(request, "reading/_room.html" if request.htmx else "reading/page.html", context)


def _show_next(request: ProjectRequest, **context: object) -> HttpResponse:
    seat = seats.take_next(request.member)
    return _show(request, seat.item if seat else None, seat, **context)


def _show_again(request: ProjectRequest, item: QueueItem, **context: object) -> HttpResponse:
    seat = seats.retake(item, request.member)
    if seat is None and own_readings.latest(item, request.member) is None:
        raise Refusal("That report has gone to another reader, or has left the queue.")
    return _show(request, item, seat, revisited=True, **context)


def _show_next_after(request: ProjectRequest, reading: Reading, item: QueueItem) -> HttpResponse:
    rounds.launch_if_due(request.project)
    seat, late = seats.take_next(request.member), reading.kind == Reading.Kind.LATE
    if seat and not late and _has_already(request, request.POST.get("ahead"), seat.item):
        audit.note(request, reports=[seat.item.report.external_id])
        return HttpResponse(status=204)
    return _show(request, seat.item if seat else None, seat, saved=item.report, late=late)


def _has_already(request: ProjectRequest, stamp: str | None, item: QueueItem) -> bool:
    return bool(stamp) and stamp == tasks.stamp(request.project, item, request.project.version)


def _implied(item: QueueItem, answers: readings.Submission) -> dict[str, Any]:
    scheme = answers.version.scheme
    clashes = [
        {"key": denied.key, "message": f"{denied.title} is marked absent, but {found.title} overrules that."}
        for denied, found in own_readings.clashes(scheme, item, answers.stated.labels)
    ]
    return {"labels": own_readings.implied(scheme, item, answers.stated.labels), "contradictions": clashes}


@for_members
def next_report(request: ProjectRequest) -> HttpResponse:
    return _show_next(request)


@for_readers
def ahead(request: ProjectRequest, item_id: int) -> HttpResponse:
    """The report that comes after this one. 304: the page has it, and it still holds. 204: none."""
    seat = seats.take_ahead(request.member, _item(request, item_id))
    if seat is None:
        return HttpResponse(status=204)
    if _has_already(request, request.GET.get("has"), seat.item):
        return HttpResponseNotModified()
    # If the save fails, nothing else records that it came on screen.
    audit.note(request, detail="fetched ahead")
    return _show(request, seat.item, seat, ahead=True)


@require_POST
@for_readers
def give_back(request: ProjectRequest) -> HttpResponse:
    seats.give_back(request.member)
    return HttpResponse(status=204)


@for_readers
def revisit(request: ProjectRequest, item_id: int) -> HttpResponse:
    return _show_again(request, _item(request, item_id))


@for_readers
def back(request: ProjectRequest, item_id: int | None = None) -> HttpResponse:
    item, form = _item(request, item_id) if item_id else None, LeavingForm(request.GET)
    if item and form.is_valid() and readings.has_arrived(item, request.member, form.cleaned_data["revision"]):
        return _show_again(request, item, arrived=True)
    earlier = own_readings.previous_item(request.member, item)
    if earlier is None:
        raise Refusal("There is no earlier report to go back to.")
    return _show_again(request, earlier)


@require_POST
@for_readers
def save(request: ProjectRequest, item_id: int) -> HttpResponse:
    """Answers with the next report, or with 204 if that is the one that the page has fetched ahead."""
    item = _item(request, item_id)
    form = AnswersForm(request.POST, item, request.member)
    answers = form.answers()
    if (seen := request.POST.get("contradictions_seen")) is not None:
        outcome = _implied(item, answers)
        if any(clash["message"] not in seen for clash in outcome["contradictions"]):
            message = "Not saved. Change an answer, or press Enter again to save them as they are."
            return JsonResponse({"message": message, "implied": outcome}, status=409)
    try:
        reading = readings.submit_over(
            item, request.member, answers, form.earlier_answers(), request.POST.get("last_skip")
        )
    except readings.Overtaken as overtaken:
        message = f"Not saved. {overtaken} Press Enter again to save these answers."
        last_skip = readings.last_skip(item, request.member)
        return JsonResponse({"message": message, "last_skip": last_skip}, status=409)
    except readings.Conflict as conflict:
        message = f"Not saved. {conflict} Your answers are still here."
        return JsonResponse({"message": message, "revision": conflict.saved.revision}, status=409)
    return _show_next_after(request, reading, item)


@require_POST
@for_readers
def confirm(request: ProjectRequest, item_id: int) -> HttpResponse:
    """After a save that got no clear reply: that reply if these answers are stored, and else nothing."""
    item = _item(request, item_id)
    reading = readings.stored_among(
        item, request.member, [AnswersForm(request.POST, item, request.member).answers()]
    )
    return _show_next_after(request, reading, item) if reading else HttpResponse(status=204)


@require_POST
@for_readers
def implied(request: ProjectRequest, item_id: int) -> JsonResponse:
    item = _item(request, item_id)
    draft = AnswersForm(request.POST, item, request.member).draft()
    seats.keep_holding(item, request.member)
    return JsonResponse(_implied(item, draft))


@require_POST
@for_readers
def offer_codes(request: ProjectRequest, item_id: int) -> JsonResponse:
    item, form = _item(request, item_id), CodesForm(request.POST)
    version = form.is_valid() and request.project.versions.filter(pk=form.cleaned_data["version"]).first()
    if not version or not (kind := version.scheme.span_types.get(form.cleaned_data["label"])):
        raise Refusal(RELOAD)
    words, query = (form.cleaned_data[name][:LONGEST_SEARCH] for name in ("words", "query"))
    offered = codes.offer(request.project, item, kind, words, form.cleaned_data["own"].splitlines(), query)
    return JsonResponse({"codes": [{"code": code, "title": title} for code, title in offered.items()]})


@require_POST
@for_readers
def read_value(request: ProjectRequest, item_id: int) -> JsonResponse:
    """What a typed number comes to in its own unit, or why it cannot be."""
    _item(request, item_id)
    form = ValueForm(request.POST)
    version = form.is_valid() and request.project.versions.filter(pk=form.cleaned_data["version"]).first()
    if not version:
        raise Refusal(RELOAD)
    scheme, asked = version.scheme, form.cleaned_data
    try:
        if detail := scheme.detail_types.get(asked["detail"]):
            return JsonResponse({"shown": finding_rows.in_field(detail, detail.read(asked["typed"]))})
        if label := scheme.numbers.get(asked["label"]):
            return JsonResponse({"shown": label.read(asked["typed"])})
    except Refusal as refusal:
        return JsonResponse({"error": str(refusal).removeprefix(f"'{asked['label']}': ")})
    raise Refusal(RELOAD)


@require_POST
@for_readers
def earlier(request: ProjectRequest, item_id: int) -> HttpResponse:
    item, most = _item(request, item_id), earlier_reports.MOST_SHOWN
    reports = list(earlier_reports.before(item, request.member)[: most + 1])
    context = {"report": item.report, "reports": reports[:most], "has_more": len(reports) > most}
    return render(request, "reading/_earlier.html", context)


@require_POST
@for_readers
def skip(request: ProjectRequest, item_id: int) -> HttpResponse:
    item, form = _item(request, item_id), LeavingForm(request.POST)
    if not form.is_valid():
        seats.skip(item, request.member)
    elif not readings.skip_unless_arrived(item, request.member, form.cleaned_data["revision"]):
        return _show_again(request, item, arrived=True)
    return _show_next(request)


@require_POST
@for_readers
def restore_skipped(request: ProjectRequest) -> HttpResponse:
    seats.restore_skipped(request.member)
    return _show_next(request)


@require_POST
@for_readers
def note(request: ProjectRequest, item_id: int) -> HttpResponse:
    item, form = _item(request, item_id), NoteForm(request.POST)
    if not form.is_valid():
        raise Refusal(f"A note is plain text of up to {notes.LONGEST_NOTE:,} characters. Shorten it.")
    if key := form.cleaned_data["label"]:
        notes.propose_term(item, request.member, form.cleaned_data["text"], key)
    else:
        notes.flag(item, request.member, form.cleaned_data["text"])
    return HttpResponse(status=204)


@for_members
def history(request: ProjectRequest) -> HttpResponse:
    page = page_of(request, own_readings.history(request.member))
    scheme, entries = request.project.scheme, own_readings.entries(request.member, page)
    rows = [(it, *_found(scheme, it.reading)) if it.reading else (it, [], []) for it in entries]
    quoted = (it for it, _, lines in rows if lines or (it.reading and it.reading.annotation.rationales))
    audit.note(request, reports=[it.item.report.external_id for it in quoted])
    context = {"page": page, "rows": rows, "mine": progress.of_reader(request.member)}
    return render(request, "reading/history.html", context)


def _found(
    scheme: Scheme, reading: Reading
) -> tuple[list[tuple[str, str, list[str]]], list[entity_display.Line]]:
    seen, text = scheme_of(reading.version_id), reading.item.report.text
    counts = Counter(it.label for it in reading.annotation.findings or ())
    labels = [
        (
            f"{label.title} × {counts[label.key]}" if counts[label.key] > 1 else label.title,
            seen.by_key[label.key].shown(reading.stated[label.key]),
            reading.annotation.key_words(label.key, text),
        )
        for label in scheme.labels
        if reading.stated.get(label.key, ABSENT) not in (ABSENT, UNMENTIONED)
    ]
    marks: list[Span | Relation] = [*(reading.annotation.spans or ()), *(reading.annotation.relations or ())]
    return labels, entity_display.lines(scheme, text, marks)
