"""A scheme's labels, versions and terminologies."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.models import Project
from annotator.selectors import language_model
from annotator.selectors.scheme import scheme_changes, scheme_use, terminologies
from annotator.services import scheme_edits
from annotator.services.archive import selections
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import attachment, page_of
from mlcore.errors import Refusal
from mlcore.scheme import BUILT_IN_DETAILS, Detail, Scheme, dump_scheme

VERSIONS_A_PAGE = 10


@for_admins
def tree(request: ProjectRequest) -> HttpResponse:
    version = request.project.version
    scheme = version.scheme
    tally = scheme_use.coverage(request.project, scheme)
    rows = [
        {
            "label": label,
            "ancestors": list(scheme.ancestors(label.key)),
            "terms": len(label.wordings),
            "assessed": tally.assessed[label.key],
            "missing": tally.missing[label.key],
            "without_details": tally.without_details[label.key],
            "details": [scheme.detail_types[key].title for key in label.details],
        }
        for label in scheme.tree
    ]
    context = {
        "version": version,
        "scheme": scheme,
        "rows": rows,
        "has_gaps": bool(tally.missing or tally.without_details),
        "has_llm": language_model.server_if_any() is not None,
        "detail_rows": _details(scheme),
    }
    return render(request, "scheme/tree.html", context | _span_types(request.project, scheme))


def _details(scheme: Scheme) -> list[tuple[Detail, str, list[str]]]:
    """Each with where it comes from, and the labels that ask for it."""
    if not (scheme.detailed or scheme.details):
        return []
    return [
        (
            detail,
            ""
            if key not in BUILT_IN_DETAILS
            else "Built in, changed"
            if detail in scheme.details
            else "Built in",
            [label.title for label in scheme.tree if key in label.details],
        )
        for key, detail in scheme.detail_types.items()
    ]


def _span_types(project: Project, scheme: Scheme) -> dict[str, object]:
    if not scheme.spans:
        return {}
    lists, (marked, linked) = terminologies.current(project), scheme_use.marks_in_gold(project)

    def titles(keys: Sequence[str]) -> list[str]:
        return [scheme.span_types[key].title for key in keys]

    return {
        "relation_rows": [
            (it, titles(it.sources), titles(it.targets), linked[it.key]) for it in scheme.relations
        ],
        "span_rows": [(kind, lists.get(kind.codes), marked[kind.key]) for kind in scheme.spans],
        "unmarked": len(scheme_use.unmarked_reports(project)),
    }


@require_POST
@for_admins
def terminology(request: ProjectRequest) -> HttpResponse:
    if (upload := request.FILES.get("file")) is None:
        raise Refusal("No file arrived. Choose a CSV file.")
    with TemporaryDirectory() as folder:
        (file := Path(folder, str(upload.name))).write_bytes(upload.read())
        stored = scheme_edits.save_terminology(
            request.project, request.POST.get("key", ""), file, request.user
        )
    messages.success(request, f"{stored.name} is in use. Codes: {stored.count:,}.")
    return redirect("scheme", request.project.name)


@require_POST
@for_admins
def mark(request: ProjectRequest) -> HttpResponse:
    return redirect(selections.launch(request.member, "mark"))


@require_POST
@for_admins
def assess(request: ProjectRequest) -> HttpResponse:
    keys = [key for key in request.project.scheme.by_key if key in request.POST.getlist("keys")]
    if not keys:
        raise Refusal("No label is ticked. Tick those to ask for.")
    return redirect(selections.launch(request.member, "assess", keys=keys))


@for_admins
def versions(request: ProjectRequest) -> HttpResponse:
    history = list(request.project.versions.select_related("author").order_by("-number"))
    pairs = list(zip(history, [*history[1:], None], strict=True))
    page = page_of(request, pairs, VERSIONS_A_PAGE)
    rows = [
        (version, before and scheme_changes.between(before.scheme, version.scheme))
        for version, before in page
    ]
    return render(request, "scheme/versions.html", {"page": page, "rows": rows})


@for_admins
def download(request: ProjectRequest, number: int) -> HttpResponse:
    version = get_object_or_404(request.project.versions, number=number)
    return HttpResponse(
        dump_scheme(version.scheme),
        content_type="application/yaml; charset=utf-8",
        headers=attachment(f"{request.project.name}-scheme-{number}.yaml"),
    )
