"""Version 1 of the API, and how it words what goes wrong."""

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, ValidationError

from annotator.api import cohorts, files, jobs, monitoring, paper, prevalence, projects, reading
from annotator.api.base import TokenAuth
from annotator.services.reading.readings import Conflict
from mlcore.errors import Refusal

api = NinjaAPI(
    title="Goldread",
    version="1",
    urls_namespace="api",
    description="Send `Authorization: Bearer TOKEN`. A refusal gives its cause and remedy in `detail`.",
    auth=TokenAuth(),
    # Swagger would send the description to its makers' validator.
    docs=Swagger(settings={"validatorUrl": None}),
)
for area in projects, files, jobs, reading, prevalence, cohorts, paper, monitoring:
    api.add_router("", area.router)


def _answer(request: HttpRequest, status: int, detail: str, **more: object) -> HttpResponse:
    return api.create_response(request, {"detail": detail, **more}, status=status)


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, _: object) -> HttpResponse:
    response = _answer(request, 401, "The token is missing or revoked. Send 'Authorization: Bearer TOKEN'.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, _: object) -> HttpResponse:
    return _answer(request, 404, "None of your projects has that. Check the name or the id.")


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return _answer(request, 422, str(refusal))


@api.exception_handler(Conflict)
def _conflict(request: HttpRequest, conflict: Conflict) -> HttpResponse:
    revision = conflict.saved.revision
    detail = f'You have saved other answers for this item. To replace them, add "revision": {revision}.'
    return _answer(request, 409, detail, revision=revision)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    # A place starts with where the value came in and the name of the function's argument.
    faults = (f"{'.'.join(map(str, it['loc'][2:] or it['loc'][:1]))}: {it['msg']}" for it in error.errors)
    return _answer(request, 422, f"{'; '.join(faults)}. See /api/v1/docs for the fields.")
