"""Signing in, with a password or through OpenID Connect, and API tokens."""

import logging
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.forms.projects import TokenForm
from annotator.models import AuditEvent
from annotator.services.privacy import audit, oidc
from annotator.services.project import tokens
from annotator.views.access import UserRequest, signed_in
from annotator.views.shared import is_repeated, ticket

log = logging.getLogger(__name__)


class SignIn(LoginView):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(has_provider=bool(settings.OIDC_ISSUER), **context)


class ChangePassword(PasswordChangeView):
    template_name = "registration/password.html"
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed.")
        return super().form_valid(form)


@never_cache
def to_provider(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, request.get_host())
    request.session["after_sign_in"] = wanted if is_ours else "/"
    try:
        return oidc.ask(request)
    except oidc.FAILURES as error:
        return _failed(request, "The sign-in service did not answer", type(error).__name__)


@never_cache
def from_provider(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    try:
        claims = oidc.answer(request)
    except oidc.FAILURES as error:
        return _failed(request, "The sign-in service did not confirm who you are", type(error).__name__)
    if not claims:
        return _failed(request, "The sign-in service did not say who you are", "refused, or not asked for")
    user = oidc.owner(claims["sub"])
    if user is None:
        audit.event(
            request, AuditEvent.Kind.FAILED_SIGN_IN, user="", detail=f"subject={claims['sub']}"
        ).save()
        request.session["unlinked"] = {"subject": claims["sub"], "name": claims.get("name", "")}
        request.session.cycle_key()
        return redirect("oidc-connect")
    if not user.is_active:
        return _failed(request, "Your Goldread account is deactivated", "deactivated", user.username)
    wanted = request.session.pop("after_sign_in", "/")
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect(wanted)


def _failed(request: HttpRequest, cause: str, detail: str, user: str = "") -> HttpResponse:
    log.warning("Sign-in through OpenID Connect failed: %s", detail)
    audit.event(request, AuditEvent.Kind.FAILED_SIGN_IN, user=user, detail=detail).save()
    messages.error(request, f"{cause}. Try again, and tell your admin if it goes on.")
    return redirect("login")


class Connect(LoginView):
    """Links the person whom the provider has just confirmed to the account whose password they know."""

    template_name = "registration/connect.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        person = request.session.get("unlinked")
        if not person or oidc.owner(person["subject"]):
            return redirect("login")
        self.extra_context = person
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        subject = self.request.session.pop("unlinked")["subject"]
        oidc.link(form.get_user(), subject)
        audit.note(self.request, detail=f"linked subject={subject}")
        return super().form_valid(form)


@signed_in
def own(request: UserRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        if is_repeated(request):
            messages.info(
                request,
                "That token is made, and is not shown again. If you lost it, revoke it and make another.",
            )
            return redirect("tokens")
        form, secret = TokenForm(), tokens.issue(request.user, form.cleaned_data["purpose"])
    context = {
        "form": form,
        "secret": secret,
        "ticket": ticket(),
        "tokens": request.user.tokens.order_by("-pk"),
    }
    return render(request, "projects/tokens.html", context)


@require_POST
@signed_in
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    request.user.tokens.filter(pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("tokens")
