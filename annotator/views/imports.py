"""Uploading files, their preview, and past imports."""

import uuid
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from django.conf import settings
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.imports import ROLES, ImportForm
from annotator.models import Amendment, Verdict
from annotator.services.archive import incoming, selections, taking_back, uploads
from annotator.services.labellers import naming
from annotator.services.privacy import deidentifying
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import page_of, shown_on
from mlcore.errors import Refusal
from mlcore.formats import FORMATS, Preview, ReadOptions, brat, limits, previews
from mlcore.records import Record
from mlcore.scheme import Scheme

FILES_SHOWN, ROWS_COUNTED, ANSWERS_SHOWN = 3, 200, 6
_TOOLS = ("label-studio", "doccano", "prodigy", "brat", "chexpert")
_HOSPITAL_SYSTEMS = ("hl7", "fhir", "dicom")


@for_admins
def upload(request: ProjectRequest) -> HttpResponse:
    if request.method != "POST":
        context = {"formats": [kind.title for kind in FORMATS.values()], "largest": limits.LARGEST_UPLOAD}
        return render(request, "imports/upload.html", context)
    if not (files := request.FILES.getlist("files")):
        raise Refusal("No file arrived. Choose one or more files.")
    return redirect("import-preview", request.project.name, uploads.keep(request.project, files))


@for_admins
def check(request: ProjectRequest, upload_id: uuid.UUID) -> HttpResponse:
    paths, scheme = uploads.paths(request.project, upload_id), request.project.scheme
    # brat's annotations and settings mean nothing without their texts.
    shown = [path for path in paths if path.suffix not in (brat.SUFFIX, ".conf")][:FILES_SHOWN] or paths[:1]
    form = ImportForm(request.POST) if request.method == "POST" else _last_tried(request, upload_id)
    found, remarks, hidden, suggested = [], incoming.Remarks(), None, None
    if form.is_valid() and form.cleaned_data["suggestions"]:
        with shown_on(form):
            naming.for_import(request.project, incoming.with_answers(form.options()).suggestions)
    if form.is_valid():
        options = form.options()
        if "import" in request.POST:
            label = form.cleaned_data["label"]
            return redirect(uploads.launch(request.project, upload_id, options, request.user, label=label))
        for path in shown:
            with shown_on(form):
                found += previews(path, incoming.options_for(scheme, options), scheme, remarks.others)
        if any(path.suffix == brat.SUFFIX for path in paths):
            found = [replace(it, format="brat") if it.format == "text" else it for it in found]
        if options.suggestions and not form.errors:
            with shown_on(form):
                suggested = _suggested(scheme, incoming.raw_records(scheme, paths, options))
        if options.deidentify and not form.errors:
            with shown_on(form):
                hidden = deidentifying.dry_run(incoming.raw_records(scheme, paths, options))
    form.offer_choices(found)
    if request.project.current_round_id is None:
        del form.fields["label"]
    context = {
        "form": form,
        "tables": [_table(preview, form) for preview in found],
        "remarks": remarks.lines(),
        "hidden": hidden,
        "suggested": suggested,
        "has_name_model": bool(settings.NAME_MODEL),
        "others": len(paths) - len(shown),
        "upload_id": upload_id,
        "minutes_kept": uploads.KEPT_FOR.seconds // 60,
    }
    return render(request, "imports/preview.html", context)


def _suggested(scheme: Scheme, records: Iterable[Record]) -> dict[str, Any]:
    """The labels that a labeller's first rows answer, each with a count of its answers."""
    first = [it.labels or {} for it in islice(records, ROWS_COUNTED)]
    counts = {key: Counter(it[key] for it in first if key in it) for key in scheme.by_key}
    rows = [(it.title, counts[it.key].most_common(ANSWERS_SHOWN)) for it in scheme.tree if counts[it.key]]
    return {"records": len(first), "labels": rows, "others": len(counts) - len(rows)}


def _last_tried(request: ProjectRequest, upload_id: uuid.UUID) -> ImportForm:
    job = request.project.jobs.filter(params__upload=str(upload_id)).order_by("created_at").last()
    params = job.params if job else {}
    return ImportForm.showing(ReadOptions(**params.get("options", {})), label="label" in params)


def _table(preview: Preview, form: ImportForm) -> dict[str, Any]:
    roles = {column: role for role, column in preview.roles.items()} | dict.fromkeys(
        preview.text_columns, "text"
    )
    labeller = form.cleaned_data["suggestions"]
    return {
        "name": preview.name,
        "format": FORMATS[preview.format].title,
        "leaves_labels_out": preview.format in _TOOLS and not (form.cleaned_data["gold"] or labeller),
        "has_editions": preview.format in _HOSPITAL_SYSTEMS,
        "rows": preview.rows,
        "by_id": labeller and "text" not in preview.roles and "id" in preview.roles,
        "lacks_text": "text" not in preview.roles,
        "lacks_id": "id" not in preview.roles,
        "columns": [(column, ROLES.get(roles.get(column, ""), "")) for column in preview.columns],
    }


@require_POST
@for_admins
def discard(request: ProjectRequest, upload_id: uuid.UUID) -> HttpResponse:
    uploads.discard(request.project, upload_id)
    return redirect("import", request.project.name)


@for_admins
def history(request: ProjectRequest) -> HttpResponse:
    project = request.project
    newest_first = project.batches.select_related("author").order_by("-pk")
    page = page_of(request, newest_first)
    gold = dict(
        Verdict.objects.filter(batch__project=project).values_list("batch").annotate(count=Count("*"))
    )
    read = set(project.readings.values_list("item__report__batch", flat=True).distinct())
    amendments = Amendment.objects.filter(batch__project=project).values_list("batch")
    changed = dict(amendments.annotate(count=Count("report__external_id", distinct=True)))
    corrected = dict(project.reports.filter(revision__gt=1).values_list("batch").annotate(count=Count("*")))
    sets = project.answer_sets.exclude(batch=None).annotate(count=Count("answers"))
    suggested = {it.batch_id: it for it in sets}
    rows = [
        {
            "batch": batch,
            "suggested": suggested.get(batch.pk),
            "added": batch.added - corrected.get(batch.pk, 0),
            "corrected": corrected.get(batch.pk, 0),
            "changed": changed.get(batch.pk, 0),
            "gold": gold.get(batch.pk, 0),
            "is_read": batch.pk in read,
        }
        for batch in page
    ]
    return render(request, "archive/batches.html", {"page": page, "rows": rows})


@require_POST
@for_admins
def take_back(request: ProjectRequest, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(request.project.batches, pk=batch_id)
    taking_back.check(batch, request.user.pk)
    return redirect(selections.launch(request.member, "take_back", batch=batch.pk))
