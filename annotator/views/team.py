from django.contrib import messages
from django.db.models import Count
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.projects import MemberForm, RolesForm, SettingsForm
from annotator.forms.refusals import shown_on
from annotator.models import Role
from annotator.services.privacy import audit
from annotator.services.project import projects, team
from annotator.views.access import ProjectRequest, for_admins


@for_admins
def members(request: ProjectRequest) -> HttpResponse:
    project, form, account = request.project, MemberForm(request.POST or None), None
    if form.is_valid():
        with shown_on(form):
            name = form.cleaned_data["username"]
            # Shown in this response alone: a message would store the password in the session.
            account = {"name": name, "password": team.enrol(name, project, form.cleaned_data["roles"])}
            audit.note(request, detail=f"username={name}")
            form = MemberForm()
    read = dict(project.readings.filter(revision=1).values_list("reader").annotate(Count("pk")))
    rows = [
        (member, read.get(member.user_id, 0))
        for member in project.members.select_related("user").order_by("user__username")
    ]
    return render(
        request, "team/members.html", {"form": form, "account": account, "rows": rows, "roles": list(Role)}
    )


@require_POST
@for_admins
def set_roles(request: ProjectRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.members, pk=member_id)
    form = RolesForm(request.POST)
    if form.is_valid():
        roles = [] if "remove" in request.POST else form.cleaned_data["roles"]
        team.set_roles(member, roles)
        audit.note(request, detail=f"username={member.user.username}{'' if roles else ' removed'}")
        outcome = f"is now: {', '.join(roles)}" if roles else "has left the project. Their readings stay"
        messages.success(request, f"{member.user.username} {outcome}.")
    if member.user_id == request.user.pk and not member.is_admin:
        return redirect("home")
    return redirect("team", request.project.name)


@for_admins
def configure(request: ProjectRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, initial=model_to_dict(request.project))
    if form.is_valid():
        projects.configure(request.project, form.cleaned_data)
        messages.success(request, "Saved. The reports in the queue follow the new settings.")
        return redirect("settings", request.project.name)
    return render(request, "team/settings.html", {"form": form})
