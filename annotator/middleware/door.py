"""Turns away what no view could take, and sees that a request neither hangs nor answers a script in HTML."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from annotator.storage import storable, write_lock
from annotator.views import faults
from mlcore.errors import Refusal

# In digits. A longer number overflows the database's integers.
LONGEST_ID = 18


class Door:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # The server leaves one here if the disk had no room for the body.
        if error := getattr(request.META.get("wsgi.input"), "error", None):
            raise error
        with write_lock.waiting_at_most(settings.WRITE_PATIENCE.total_seconds()), write_lock.going_first():
            return faults.worded_for_api(request, self.respond(request))

    def process_view(
        self, request: HttpRequest, _view: object, _: object, arguments: dict[str, Any]
    ) -> HttpResponse | None:
        ids = [str(value) for name, value in arguments.items() if name.endswith("_id")]
        if "\0" in request.path or any(it.isdecimal() and len(it) > LONGEST_ID for it in ids):
            raise Http404
        # The API checks its bodies itself, once it knows the caller.
        if request.method == "POST" and not faults.is_api(request):
            try:
                storable.check(dict(request.POST.lists()))
            except Refusal as refusal:
                return faults.answer(request, 400, "That cannot be stored", str(refusal))
        return None
