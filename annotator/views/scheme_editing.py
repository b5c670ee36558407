"""Each page here proposes one edit, which the admin can try on the reports and then save."""

import uuid
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.detail import DetailForm
from annotator.forms.label import LabelForm
from annotator.forms.scheme import (
    DraftForm,
    EditForm,
    FileForm,
    OptionsForm,
    RelationTypeForm,
    RemovalForm,
    SpanTypeForm,
)
from annotator.models import Job, SchemeVersion
from annotator.selectors import workers
from annotator.selectors.cohorts import standing
from annotator.selectors.scheme import scheme_changes, scheme_use
from annotator.services import scheme_edits, term_trials
from annotator.services.background import jobs
from annotator.services.labellers import trials
from annotator.views import trial_result
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import shown_on
from mlcore.errors import Refusal
from mlcore.scheme import BUILT_IN_DETAILS, Scheme, dump_scheme, parse_scheme

Entry = TypeVar("Entry")


@for_admins
def label(request: ProjectRequest, key: str | None = None) -> HttpResponse:
    seen = _seen(request)
    known = _entry(seen.scheme.by_key, key, "label") if key else None
    form = LabelForm(
        seen, known, request.POST or None, request.GET.get("parent", ""), request.GET.get("term", "").strip()
    )
    return _submit(request, form) or render(request, "scheme/label.html", {"form": form, "label": known})


@for_admins
def options(request: ProjectRequest) -> HttpResponse:
    form = OptionsForm(_seen(request), request.POST or None)
    return _submit(request, form) or render(request, "scheme/options.html", {"form": form})


@for_admins
def remove(request: ProjectRequest, key: str) -> HttpResponse:
    seen = _seen(request)
    title = _entry(seen.scheme.by_key, key, "label").title
    return _removal(request, seen, partial(scheme_edits.without_label, key=key), f"Remove {title}")


@for_admins
def detail(request: ProjectRequest, key: str | None = None) -> HttpResponse:
    seen = _seen(request)
    known = _entry(seen.scheme.detail_types, key, "detail") if key else None
    form = DetailForm(seen, known, request.POST or None)
    return _submit(request, form) or render(request, "scheme/detail.html", {"form": form})


@for_admins
def remove_detail(request: ProjectRequest, key: str) -> HttpResponse:
    seen = _seen(request)
    title = _entry(seen.scheme.detail_types, key, "detail").title
    verb = "Restore" if key in BUILT_IN_DETAILS else "Remove"
    return _removal(request, seen, partial(scheme_edits.without_detail, key=key), f"{verb} {title}")


@for_admins
def span_type(request: ProjectRequest, key: str | None = None) -> HttpResponse:
    seen = _seen(request)
    known = _entry(seen.scheme.span_types, key, "entity type") if key else None
    form = SpanTypeForm(seen, known, request.POST or None)
    return _submit(request, form) or render(request, "scheme/span_type.html", {"form": form})


@for_admins
def remove_span_type(request: ProjectRequest, key: str) -> HttpResponse:
    seen = _seen(request)
    title = _entry(seen.scheme.span_types, key, "entity type").title
    return _removal(request, seen, partial(scheme_edits.without_span_type, key=key), f"Remove {title}")


@for_admins
def relation_type(request: ProjectRequest, key: str | None = None) -> HttpResponse:
    seen = _seen(request)
    if not seen.scheme.spans:
        raise Refusal("A relation links entities, and the scheme has none. Add an entity type first.")
    known = _entry(seen.scheme.relation_types, key, "relation") if key else None
    form = RelationTypeForm(seen, known, request.POST or None)
    return _submit(request, form) or render(request, "scheme/relation_type.html", {"form": form})


@for_admins
def remove_relation_type(request: ProjectRequest, key: str) -> HttpResponse:
    seen = _seen(request)
    title = _entry(seen.scheme.relation_types, key, "relation").title
    return _removal(request, seen, partial(scheme_edits.without_relation_type, key=key), f"Remove {title}")


@require_POST
@for_admins
def upload(request: ProjectRequest) -> HttpResponse:
    if "content" in request.POST:
        form = FileForm(_seen(request), request.POST)
        if response := _submit(request, form):
            return response
    elif file := request.FILES.get("file"):
        latest, content = request.project.version, dump_scheme(parse_scheme(file.read(), str(file.name)))
        form = FileForm(latest, {"version": latest.number, "content": content})
    else:
        raise Refusal("No file arrived. Choose a YAML file.")
    return _review(request, form, "Review the uploaded scheme")


@for_admins
def drafted(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id, params__task=trials.DRAFT, state=Job.State.DONE)
    form = DraftForm(_seen(request), trials.drafted_labels(job), request.POST or None)
    return _submit(request, form) or render(request, "scheme/drafted.html", {"form": form, "job": job})


def _seen(request: ProjectRequest) -> SchemeVersion:
    if request.method != "POST":
        return request.project.version
    number = request.POST.get("version", "")
    return get_object_or_404(request.project.versions, number=int(number) if number.isdecimal() else 0)


def _entry(entries: Mapping[str, Entry], key: str, noun: str) -> Entry:
    if key not in entries:
        raise Refusal(f"The scheme has no such {noun}. It may have been removed: see the scheme's versions.")
    return entries[key]


def _removal(
    request: ProjectRequest, seen: SchemeVersion, edit: Callable[[Scheme], Scheme], heading: str
) -> HttpResponse:
    form = RemovalForm(seen, edit, request.POST or None)
    return _submit(request, form) or _review(request, form, heading)


def _submit(request: ProjectRequest, form: EditForm) -> HttpResponse | None:
    """Try the edit if htmx asks, else save it. None: show the page, with any errors."""
    if request.htmx:
        return _try(request, form)
    if form.is_valid():
        with shown_on(form):
            version = scheme_edits.save(request.project, form.seen, form.edit, request.user)
            messages.success(request, _outcome(request, version) if version else "Nothing has changed.")
            return redirect("scheme", request.project.name)
    return None


def _outcome(request: ProjectRequest, version: SchemeVersion) -> str:
    before = request.project.versions.get(number=version.number - 1).scheme
    lines = [f"Saved as version {version.number}."]
    for gone in scheme_changes.removed(before, version.scheme):
        use = scheme_use.use_of(request.project, gone)
        if use.readings or use.gold:
            lines.append(f"Answers kept for {gone.title}. Readings: {use.readings:,}. Gold: {use.gold:,}.")
    for name in standing.broken_by(request.project, before, version.scheme):
        lines.append(f"The cohort “{name}” no longer fits the scheme. Edit it, under Cohorts.")
    return "\n".join(lines)


def _try(request: ProjectRequest, form: EditForm) -> HttpResponse:
    if form.is_valid():
        with shown_on(form):
            proposed = scheme_edits.propose(request.project, form.seen, form.edit)
            if not scheme_changes.between(request.project.scheme, proposed):
                raise Refusal("Nothing has changed yet. Change a term, then try it.")
            job = term_trials.launch(request.project, proposed, request.user)
            return redirect("scheme-trial", request.project.name, job.pk)
    return render(request, "scheme/_faults.html", {"form": form})


def _review(request: ProjectRequest, form: EditForm, heading: str) -> HttpResponse:
    context: dict[str, Any] = {"form": form, "heading": heading}
    if not form.errors:
        latest, proposed = request.project.scheme, scheme_edits.propose(request.project, form.seen, form.edit)
        uses = [scheme_use.use_of(request.project, gone) for gone in scheme_changes.removed(latest, proposed)]
        context["changes"] = scheme_changes.between(latest, proposed)
        context["broken"] = standing.broken_by(request.project, latest, proposed)
        context["uses"] = [use for use in uses if use.readings or use.gold]
    return render(request, "scheme/review.html", context)


@for_admins
def trial(request: ProjectRequest, job_id: uuid.UUID) -> HttpResponse:
    jobs.fail_abandoned()
    job = get_object_or_404(request.project.jobs, pk=job_id, kind=Job.Kind.TERM_TRIAL)
    context: dict[str, Any] = {"job": job}
    if job.state == Job.State.DONE:
        context |= trial_result.comparison(request, job.result["labels"], job.result.get("marks", []))
    elif job.state == Job.State.WAITING:
        context["no_worker"] = not workers.worker_is_alive()
    response = render(request, "scheme/_trial.html" if request.htmx else "scheme/trial.html", context)
    if request.htmx and not job.active and request.htmx.target != "trial":
        # The result is taller than the progress bar that it replaces, so the last poll scrolls to it.
        response["HX-Reswap"] = "outerHTML show:top"
    return response
