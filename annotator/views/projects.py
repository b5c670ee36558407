"""The list of projects, a new one, and a project's overview and settings."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotator.forms.projects import ProjectForm, SettingsForm
from annotator.selectors import next_step, progress
from annotator.selectors.prevalence.archive import Archive
from annotator.services.background import jobs
from annotator.services.privacy import audit
from annotator.services.project import projects
from annotator.views.access import ProjectRequest, UserRequest, for_admins, for_members, signed_in
from annotator.views.shared import shown_on


@signed_in
def home(request: UserRequest) -> HttpResponse:
    memberships = request.user.memberships.select_related("project").order_by("project__name")
    context = {"memberships": memberships, "may_create": projects.may_create(request.user)}
    return render(request, "projects/home.html", context)


@signed_in
def create(request: UserRequest) -> HttpResponse:
    if not projects.may_create(request.user):
        raise PermissionDenied
    form = ProjectForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with shown_on(form):
            project = projects.create(
                form.cleaned_data["name"],
                form.scheme(),
                evaluation_size=form.cleaned_data["evaluation_size"],
                readers=form.cleaned_data["readers"],
                author=request.user,
            )
            audit.note(request, detail=f"project={project.name}")
            return redirect(project)
    return render(request, "projects/create.html", {"form": form})


@for_members
def overview(request: ProjectRequest) -> HttpResponse:
    project, member = request.project, request.member
    mine = progress.of_reader(member)
    context: dict[str, Any] = {"mine": mine, "reading_url": reverse("read", args=[project.name])}
    if member.is_admin:
        jobs.fail_abandoned()
        archive = Archive(project)
        counts = progress.of_project(project, archive)
        context |= {
            "progress": counts,
            "jobs": progress.recent_jobs(project),
            "stages": list(next_step.Stage),
        }
        context["step"] = next_step.for_admin(project, counts, member, mine.waiting, archive)
    else:
        context["step"] = next_step.for_reader(member, mine)
    return render(request, "projects/overview.html", context)


@for_admins
def configure(request: ProjectRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, initial=model_to_dict(request.project))
    if form.is_valid():
        settled = projects.configure(request.project, form.cleaned_data)
        messages.success(request, "Saved. The reports in the queue follow the new settings.")
        if settled:
            messages.info(
                request,
                f"Half-read reports that became gold with the readings they have: {settled:,}. "
                "Ask for more readers again to reopen them.",
            )
        return redirect("settings", request.project.name)
    return render(request, "team/settings.html", {"form": form})
