"""The reading room. An htmx request gets the sheet alone; any other gets the whole page."""

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotator.forms.reading import RELOAD, AnswersForm, CodesForm, NoteForm
from annotator.models import QueueItem, Reading, Seat
from annotator.services.learning import rounds
from annotator.services.privacy import audit
from annotator.services.project import progress
from annotator.services.reading import codes, notes, readings, seats, sheets
from annotator.views import entity_display, highlight, sheet_rows
from annotator.views.access import ProjectRequest, for_members, for_readers
from mlcore.errors import Refusal
from mlcore.records import spans_from_json
from mlcore.scheme import ABSENT, UNMENTIONED

PAGE_SIZE = 50
# Longer words find no better codes, and would slow the search.
LONGEST_SEARCH = 300


def _item(request: ProjectRequest, item_id: int) -> QueueItem:
    return get_object_or_404(request.project.items.select_related("report"), pk=item_id)


def _show(
    request: ProjectRequest, item: QueueItem | None, seat: Seat | None, **context: object
) -> HttpResponse:
    context["mine"] = progress.of_reader(request.member)
    if item is None:
        context["outlook"] = seats.outlook(request.member)
    else:
        sheet = sheets.prepare(item, request.member, seat)
        rows = sheet_rows.rows(sheet)
        context |= {
            "sheet": sheet,
            "item": item,
            "rows": rows,
            "folds": any(row.folded for row in rows),
            "doubts": [row.label.title for row in rows if row.doubtful],
            "segments": highlight.segments(item.report.text, sheet.mentions),
        }
        if sheet.entities is not None:
            context |= entity_display.for_script(request.project, sheet.version.scheme, sheet.entities)
            context["disputed_entities"] = sum(bool(it.only_by) for it in sheet.entities)
    return render(request, "reading/_room.html" if request.htmx else "reading/page.html", context)


def _show_next(request: ProjectRequest, **context: object) -> HttpResponse:
    seat = seats.take_next(request.member)
    return _show(request, seat.item if seat else None, seat, **context)


def _show_again(request: ProjectRequest, item: QueueItem) -> HttpResponse:
    seat = seats.retake(item, request.member)
    if seat is None and readings.latest(item, request.member) is None:
        raise Refusal("That report has gone to another reader, or has left the queue.")
    return _show(request, item, seat, revisited=True)


@for_members
def next_report(request: ProjectRequest) -> HttpResponse:
    return _show_next(request)


@for_readers
def revisit(request: ProjectRequest, item_id: int) -> HttpResponse:
    return _show_again(request, _item(request, item_id))


@for_readers
def back(request: ProjectRequest, item_id: int | None = None) -> HttpResponse:
    earlier = readings.previous_item(request.member, _item(request, item_id) if item_id else None)
    if earlier is None:
        raise Refusal("There is no earlier report to go back to.")
    return _show_again(request, earlier)


@require_POST
@for_readers
def save(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = _item(request, item_id)
    try:
        reading = readings.submit(
            item, request.member, AnswersForm(request.POST, item, request.member).answers()
        )
    except readings.Conflict as conflict:
        return JsonResponse({"message": str(conflict), "revision": conflict.saved.revision}, status=409)
    rounds.launch_if_due(request.project)
    return _show_next(request, saved=item.report, late=reading.kind == Reading.Kind.LATE)


@require_POST
@for_readers
def implied(request: ProjectRequest, item_id: int) -> JsonResponse:
    item = _item(request, item_id)
    draft = AnswersForm(request.POST, item, request.member).draft()
    seats.keep_holding(item, request.member)
    scheme = draft.version.scheme
    clashes = [
        {"key": denied.key, "message": f"{denied.title} is marked absent, but {found.title} overrules that."}
        for denied, found in readings.clashes(scheme, item, draft.stated)
    ]
    return JsonResponse({"labels": readings.implied(scheme, item, draft.stated), "contradictions": clashes})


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
def skip(request: ProjectRequest, item_id: int) -> HttpResponse:
    seats.skip(_item(request, item_id), request.member)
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
    own = request.project.readings.current().filter(reader=request.user).select_related("item__report")
    page = Paginator(own.order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    scheme = request.project.scheme
    found = [
        (
            it,
            [
                (label.title, it.stated[label.key])
                for label in scheme.labels
                if it.stated.get(label.key, ABSENT) not in (ABSENT, UNMENTIONED)
            ],
            entity_display.lines(scheme, it.item.report.text, spans_from_json(it.spans) or ()),
        )
        for it in page
    ]
    audit.note(request, reports=[it.item.report.external_id for it, _, quoted in found if quoted])
    return render(
        request,
        "reading/history.html",
        {"page": page, "readings": found, "mine": progress.of_reader(request.member)},
    )
