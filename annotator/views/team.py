"""A project's members, their roles and their passwords."""

from axes.utils import reset as reset_lockout
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.projects import MemberForm, RolesForm
from annotator.models import Reading, Role
from annotator.services.privacy import audit
from annotator.services.project import team
from annotator.views.access import ProjectRequest, for_admins
from annotator.views.shared import is_repeated, shown_on, ticket
from mlcore.errors import Refusal


@for_admins
def members(request: ProjectRequest) -> HttpResponse:
    form = MemberForm(request.POST or None)
    if form.is_valid():
        with shown_on(form):
            name = form.cleaned_data["username"]
            password = team.enrol(name, request.project, form.cleaned_data["roles"])
            audit.note(request, detail=f"username={name}")
            return _page(request, MemberForm(), {"name": name, "password": password})
    return _page(request, form)


def _page(
    request: ProjectRequest, form: MemberForm, account: dict[str, str | None] | None = None
) -> HttpResponse:
    """A password is shown in this response alone: a message would store it in the session."""
    counted = request.project.readings.current().values_list("reader", "kind").annotate(count=Count("pk"))
    counts = {(reader, kind): count for reader, kind, count in counted}
    rows = [
        (
            member,
            *(
                counts.get((member.user_id, kind), 0)
                for kind in (Reading.Kind.READING, Reading.Kind.ADJUDICATION)
            ),
        )
        for member in request.project.members.select_related("user").order_by("user__username")
    ]
    context = {"form": form, "account": account, "rows": rows, "roles": list(Role), "ticket": ticket()}
    return render(request, "team/members.html", context)


@for_admins
def reset_password(request: ProjectRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.members, pk=member_id)
    name = member.user.username
    if request.method == "POST":
        if not is_repeated(request):
            password = team.reset_password(member, request.user)
            reset_lockout(username=name)
            audit.note(request, detail=f"username={name} password")
            return _page(request, MemberForm(), {"name": name, "password": password})
        messages.info(request, f"The new password of {name} stands, and is not shown again.")
    return redirect("team", request.project.name)


@require_POST
@for_admins
def set_roles(request: ProjectRequest, member_id: int) -> HttpResponse:
    member = get_object_or_404(request.project.members, pk=member_id)
    form = RolesForm(request.POST)
    if form.is_valid():
        roles = [] if "remove" in request.POST else form.cleaned_data["roles"]
        if not roles and "remove" not in request.POST:
            raise Refusal(f"{member.user.username} needs a role. Tick one, or press Remove to remove them.")
        settled = team.set_roles(member, roles)
        audit.note(request, detail=f"username={member.user.username}{'' if roles else ' removed'}")
        outcome = f"is now: {', '.join(roles)}" if roles else "has left the project. Their readings stay"
        messages.success(request, f"{member.user.username} {outcome}.")
        if settled:
            messages.info(request, f"Reports that became gold without their reading: {settled:,}.")
    if member.user_id == request.user.pk and not member.is_admin:
        return redirect("home")
    return redirect("team", request.project.name)
