"""What monitoring and users are told when the machinery fails."""

import sys
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotator.selectors.workers import count_workers
from annotator.services.background import jobs
from annotator.storage import disk, write_lock

RETRY_SECONDS = 30
_API_FAULTS = {
    400: "The request cannot be read. Check its body and its Content-Type, and that its host is among "
    "GOLDREAD_ALLOWED_HOSTS.",
    404: "The API has no such address. See /api/v1/docs for the calls.",
    405: "This address does not take that method. See /api/v1/docs for the calls.",
}
_UNEXPECTED = "Something failed. Try again. If it goes on, the server's log has the cause."


@require_safe
@never_cache
def health(_request: HttpRequest) -> JsonResponse:
    workers = None
    with suppress(DatabaseError):
        workers = count_workers()
    answers = {"database": workers is not None, "broker": jobs.broker_answers(), "workers": bool(workers)}
    parts = {part: "ok" if is_up else "down" for part, is_up in answers.items()}
    if not disk.has_room():
        parts["disk"] = "full"
    status = 200 if set(parts.values()) == {"ok"} else 503
    return JsonResponse(parts | {"worker_count": workers or 0}, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    return _storage_fault(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request) and isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        detail = (
            f"The request is too large: it may have {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 1024:,} kB "
            f"besides its files, and {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files. Zip or split them."
        )
        return JsonResponse({"detail": detail}, status=413)
    # Django takes a session that cannot be saved for one that was deleted.
    return _storage_fault(request, exception) or defaults.bad_request(request, exception)


def _storage_fault(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if disk.is_full(error):
        return answer(request, 507, "The disk is full", disk.FULL)
    if write_lock.is_busy(error):
        response = answer(request, 503, "The database is busy", write_lock.BUSY)
        response["Retry-After"] = RETRY_SECONDS
        return response
    return None


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def answer(request: HttpRequest, status: int, title: str, cause: str) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse(cause, "text/plain; charset=utf-8", status)
    if is_api(request):
        return JsonResponse({"detail": cause}, status=status)
    return HttpResponse(render_to_string("fault.html", {"title": title, "cause": cause}), status=status)


def worded_for_api(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    """Django and ninja answer some faults in HTML before any call is reached."""
    status = response.status_code
    if status < 400 or not is_api(request) or "json" in response.get("Content-Type", ""):
        return response
    headers = {"Allow": response["Allow"]} if "Allow" in response else {}
    worded = JsonResponse({"detail": _API_FAULTS.get(status, _UNEXPECTED)}, status=status, headers=headers)
    # Or Django would log the fault twice.
    vars(worded)["_has_been_logged"] = getattr(response, "_has_been_logged", False)
    return worded
