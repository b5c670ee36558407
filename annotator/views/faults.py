"""What monitoring and users are told when the machinery fails."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotator.services import disk
from annotator.services.background import health as checks

INSUFFICIENT_STORAGE = 507


@require_safe
@never_cache
def health(_request: HttpRequest) -> JsonResponse:
    workers = checks.count_workers()
    answers = {"database": workers is not None, "broker": checks.broker_answers(), "workers": bool(workers)}
    parts = {part: "ok" if is_up else "down" for part, is_up in answers.items()}
    return JsonResponse(parts | {"worker_count": workers or 0}, status=200 if all(answers.values()) else 503)


def server_error(request: HttpRequest) -> HttpResponse:
    return _full_disk(request) if disk.is_full(sys.exception()) else defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django takes a session that cannot be saved for one that was deleted.
    return _full_disk(request) if disk.is_full(exception) else defaults.bad_request(request, exception)


def _full_disk(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse(disk.FULL, "text/plain; charset=utf-8", INSUFFICIENT_STORAGE)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": disk.FULL}, status=INSUFFICIENT_STORAGE)
    return HttpResponse(render_to_string("507.html", {"cause": disk.FULL}), status=INSUFFICIENT_STORAGE)
