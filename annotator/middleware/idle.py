"""Signs out whoever has done nothing for a while."""

import time
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from annotator.services.privacy import audit
from annotator.storage import write_lock


@receiver(auth.user_logged_in)
def _start(request: HttpRequest, **_: Any) -> None:
    request.session["active_at"] = time.time()


class IdleTimeout(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: Any) -> None:
        # The health check must answer with the database down.
        if request.path == "/health/" or "active_at" not in request.session:
            return
        idle, limit = time.time() - request.session["active_at"], settings.IDLE_LIMIT.total_seconds()
        # Pages poll with htmx GETs, which no person need be there for.
        polls = request.method == "GET" and "HX-Request" in request.headers
        if idle > limit:
            audit.note(request, detail="idle")
            auth.logout(request)
            messages.info(request, "You were signed out after a while without activity.")
        # Not at every key: each renewal is a write to the database.
        elif not polls and idle > limit / 30:
            request.session["active_at"] = time.time()
            # A later request can do it as well, so no page waits for this.
            write_lock.unless_busy(request.session.save)
            request.session.modified = False
