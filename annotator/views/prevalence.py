"""How common each label is. These pages show totals, never a report."""

import io
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from annotator.forms.prevalence import MoreReadingsForm, PrevalenceForm
from annotator.selectors.prevalence import estimates, plots
from annotator.selectors.prevalence.archive import MONTH, NOT_GIVEN, SITE, YEAR, Archive
from annotator.selectors.prevalence.estimates import Table
from annotator.services.learning import enlargement
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import attachment, follows, shown_on
from mlcore.errors import Refusal
from mlcore.formats import write_rows

MARGINS = (10, 5, 3, 2, 1, 0.5, 0.25, 0.1)
# Up to this many, months say more than years.
_FEW_MONTHS = 12
# More are shown only when they are asked for.
_MOST_SITES = 100
# Reports times questions. Patients cannot be counted by kind, as reports are.
_MOST_BY_PATIENT = 300_000


@for_admins
def show(request: ProjectRequest) -> HttpResponse:
    form, context = PrevalenceForm(request.GET), dict[str, Any]()
    archive, every = None, []
    form.full_clean()
    with shown_on(form):
        every = estimates.questions(request.project.scheme)
        if form.is_valid():
            chosen = form.cleaned_data
            by = estimates.grouping(chosen["by"])
            asked = estimates.questions(request.project.scheme, [it for it in [chosen["label"]] if it])
            if by:
                # Groups are shown for one label at a time.
                asked, form.data = asked[:1], request.GET.dict() | {"label": asked[0].name}
            archive = Archive(request.project)
            is_slow = chosen["per"] == estimates.PATIENT and len(archive) * len(asked) > _MOST_BY_PATIENT
            pending = follows(request, is_slow=is_slow)
            context = {"follows": True} if pending else _figures(archive, asked, by, chosen)
    form.offer(every, archive.columns if archive else [])
    return render(request, "prevalence/page.html", {"form": form, "has_labels": bool(every), **context})


def _figures(
    archive: Archive, asked: list[estimates.Question], by: str, chosen: dict[str, Any]
) -> dict[str, Any]:
    if not len(archive):
        return {"is_empty": True}
    whole = Table(archive, asked, per=chosen["per"])
    groupings = [by] if by else _usual_groupings(archive) if len(asked) == 1 else []
    tables = [Table(archive, asked, it, whole.per, on_page=True) for it in groupings]
    planned = tables[0] if by else whole
    margin = chosen["margin"] or _next_margin(planned)
    return {
        "whole": whole,
        "one": whole.rows[0] if len(asked) == 1 else None,
        "notes": list(dict.fromkeys([*whole.notes(), *planned.notes()])),
        "plots": [(it, mark_safe(plots.draw(it)), urlencode(_parameters(it))) for it in tables],
        "widest": max([it.high for row in whole.rows if (it := row.share.estimate)], default=0) or 1,
        "planned": planned,
        "margin": margin,
        "more": planned.more_readings(margin),
        "most": enlargement.MOST_AT_ONCE,
        "waiting": sum(row.waiting for row in whole.rows[:1]),
        "parameters": _parameters(planned),
        "query": urlencode(_parameters(planned)),
        "from_size": int(archive.sample.is_held_out.sum()),
    }


def _usual_groupings(archive: Archive) -> list[str]:
    months, sites = archive.values_of(MONTH) - {NOT_GIVEN}, archive.values_of(SITE)
    time = [MONTH if len(months) <= _FEW_MONTHS else YEAR] if len(months) > 1 else []
    return time + ([SITE] if 1 < len(sites) <= _MOST_SITES else [])


def _next_margin(table: Table) -> float:
    """The first round margin that is not reached yet."""
    widest = max([it.margin for row in table.rows if (it := row.share.estimate)], default=1) * 100
    return next((it for it in MARGINS if it < widest), MARGINS[-1])


def _parameters(table: Table) -> dict[str, str]:
    first, keys = table.asked[0], {it.label.key for it in table.asked}
    label = first.name if len(table.asked) == 1 else first.label.key if len(keys) == 1 else ""
    return {"label": label, "by": table.by, "per": table.per}


def _table(request: ProjectRequest, form: PrevalenceForm) -> Table:
    if not form.is_valid():
        raise Refusal("That is not a question that the Prevalence page asks. Open it, and choose again.")
    chosen = form.cleaned_data
    labels = [chosen["label"]] if chosen["label"] else []
    return estimates.of_project(request.project, labels, chosen["by"], chosen["per"])


def _download(request: ProjectRequest, table: Table, content: bytes, kind: str, suffix: str) -> HttpResponse:
    named = [it.replace(":", "-") for it in _parameters(table).values() if it]
    name = slugify("-".join([request.project.name, "prevalence", *named]))
    return HttpResponse(content, f"{kind}; charset=utf-8", headers=attachment(f"{name}.{suffix}"))


@for_admins
def as_csv(request: ProjectRequest) -> HttpResponse:
    table = _table(request, PrevalenceForm(request.GET))
    if not (rows := table.as_json()["rows"]):
        raise Refusal("The project has no reports. Import some first.")
    # The mark tells Excel that this is UTF-8.
    out = io.BytesIO()
    out.write("\ufeff".encode())
    cells = ([round(it, 6) if isinstance(it, float) else it for it in row.values()] for row in rows)
    write_rows(list(rows[0]), cells, out)
    return _download(request, table, out.getvalue(), "text/csv", "csv")


@for_admins
def as_svg(request: ProjectRequest) -> HttpResponse:
    table = _table(request, PrevalenceForm(request.GET))
    if not (table.by and len(table.asked) == 1 and (plot := plots.draw(table))):
        raise Refusal(
            "A plot needs one label, and a group with a figure. Choose them on the Prevalence page."
        )
    return _download(request, table, plot.encode(), "image/svg+xml", "svg")


@require_POST
@for_admins
def queue_readings(request: ProjectRequest) -> HttpResponse:
    form = MoreReadingsForm(request.POST)
    table = _table(request, form)
    margin = form.cleaned_data["margin"] or 0
    added = enlargement.enlarge_for(table, margin, from_size=form.cleaned_data["from_size"])
    messages.success(request, f"Reports added to the evaluation set and queued: {added:,}.")
    query = urlencode(_parameters(table) | {"margin": f"{margin:g}"})
    return redirect(f"{reverse('prevalence', args=[request.project.name])}?{query}")
