from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.forms.projects import TokenForm
from annotator.services.project import tokens
from annotator.views import once
from annotator.views.access import UserRequest, signed_in


@signed_in
def own(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        if once.is_repeated(request):
            messages.info(
                request,
                "That token is made, and is not shown again. If you lost it, revoke it and make another.",
            )
            return redirect("tokens")
        form, secret = TokenForm(), tokens.issue(request.user, form.cleaned_data["purpose"])
    context = {
        "form": form,
        "secret": secret,
        "ticket": once.ticket(),
        "tokens": request.user.tokens.order_by("-pk"),
    }
    return render(request, "projects/tokens.html", context)


@require_POST
@signed_in
def revoke(request: UserRequest, token_id: int) -> HttpResponse:
    request.user.tokens.filter(pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("tokens")
