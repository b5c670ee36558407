import uuid

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.imports import ROLES, ImportForm
from annotator.forms.refusals import shown_on
from annotator.services.archive import incoming, uploads
from annotator.views.access import ProjectRequest, for_admins
from mlcore.errors import Refusal
from mlcore.formats import FORMATS, limits, preview
from mlcore.formats.reading import PREVIEW_ROWS
from mlcore.formats.tools import brat

FILES_SHOWN = 3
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
    paths = uploads.paths(request.project, upload_id)
    # brat's annotations and settings mean nothing without their texts.
    shown = [path for path in paths if path.suffix not in (brat.SUFFIX, ".conf")][:FILES_SHOWN] or paths[:1]
    form = ImportForm(request.POST)
    previews, hidden = {}, []
    if form.is_valid():
        if "import" in request.POST:
            return redirect(uploads.launch(request.project, upload_id, form.options(), request.user))
        with shown_on(form):
            options = incoming.options_for(request.project.scheme, form.options())
            previews = {path.name: preview(path, options, request.project.scheme) for path in shown}
            if options.deidentify:
                hidden = incoming.what_would_go(request.project.scheme, paths, options, PREVIEW_ROWS)
    form.offer_columns(list(previews.values()))
    tables = [
        {
            "name": name,
            "format": FORMATS[found.format].title,
            "leaves_labels_out": found.format in _TOOLS and not form.cleaned_data["gold"],
            "has_editions": found.format in _HOSPITAL_SYSTEMS,
            "rows": found.rows,
            "lacks_text": "text" not in found.roles,
            "columns": [
                (column, next((ROLES[role] for role in ROLES if found.roles.get(role) == column), ""))
                for column in found.columns
            ],
        }
        for name, found in previews.items()
    ]
    context = {
        "form": form,
        "tables": tables,
        "hidden": hidden,
        "others": len(paths) - len(shown),
        "upload_id": upload_id,
    }
    return render(request, "imports/preview.html", context)


@require_POST
@for_admins
def discard(request: ProjectRequest, upload_id: uuid.UUID) -> HttpResponse:
    uploads.discard(request.project, upload_id)
    return redirect("import", request.project.name)
