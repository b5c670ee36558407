from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.forms.exports import ExportForm
from annotator.forms.refusals import shown_on
from annotator.selectors.export import exports
from annotator.selectors.export.export_files import Export
from annotator.services.export import downloads
from annotator.views.access import ProjectRequest, for_admins
from mlcore.formats import WRITERS

OFFERS = {
    "gold": ("Gold set", "The reports that people have labelled, with their text, labels and provenance."),
    "labels": (
        "Best labels for every report",
        "Gold where a label has it, and else the model's answer, with the source of each.",
    ),
    "predictions": (
        "The model's labels for every report",
        "Also where there is gold, with evidence and probabilities, by id.",
    ),
    "auto": ("Automatic labels", "Unread reports on which a confident model agrees with the rules."),
    "queue": ("Queue", "The reports that wait for a reader, most urgent first, with the reason."),
    "reports": ("Reports", "Every report as stored, without labels."),
    "model": ("Model", "A zip of the current model's folder, for “goldread label --model”."),
}


@for_admins
def choose(request: ProjectRequest) -> HttpResponse:
    form = ExportForm(request.POST or None)
    if form.is_valid() and (what := request.POST.get("what", "")) in OFFERS:
        with shown_on(form):
            return redirect(downloads.launch(request.project, what, request.user, **form.choices()))
    losses = (Export("gold", key).losses(request.project) for key in WRITERS)
    offers = [
        (what, *offer, exports.held_by(what, request.project).count() if what in exports.EXPORTS else None)
        for what, offer in OFFERS.items()
    ]
    context = {"form": form, "offers": offers, "losses": list(filter(None, losses))}
    return render(request, "exports/choose.html", context)
