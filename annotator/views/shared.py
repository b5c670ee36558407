"""What many pages do alike: paging, downloads, and the handling of forms."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest
from django.utils.http import content_disposition_header

from mlcore.errors import Refusal

TICKETS_REMEMBERED = 20


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> "Page[Any]":
    """The page of a list or a query that the address asks for."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def follows(request: HttpRequest, *, is_slow: bool) -> bool:
    """Whether to show the page at once, and let its slow part follow: see `parts/follows.html`."""
    return is_slow and "HX-Request" not in request.headers


def attachment(name: str) -> dict[str, str]:
    """The headers that make a response a download."""
    return {"Content-Disposition": str(content_disposition_header(True, name))}


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    """Turn a service's refusal into an error on the form, which keeps what the user typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def ticket() -> str:
    """For the hidden field `ticket` of a form whose answer shows a secret.

    It cannot redirect, as the secret would have to wait in the session, so reloading sends it again.
    """
    return secrets.token_hex(8)


def is_repeated(request: HttpRequest) -> bool:
    """Whether this form has been acted on. From here on it has."""
    sent, used = request.POST.get("ticket", "")[:16], request.session.get("used_tickets", [])
    if sent and sent not in used:
        request.session["used_tickets"] = [*used, sent][-TICKETS_REMEMBERED:]
    return sent in used
