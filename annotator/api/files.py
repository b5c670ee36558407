"""Files in and out: imports, exports, and labels for reports that are not to be stored."""

from typing import TYPE_CHECKING, Literal

from django.http import HttpRequest
from ninja import Field, File, Form, Router, Status, UploadedFile

from annotator.api.base import ADMINS, Body, body_like, member_of
from annotator.api.jobs import JobOut
from annotator.models import Job
from annotator.services import downloads
from annotator.services.archive import incoming, uploads
from annotator.services.labellers import naming
from mlcore.formats import ReadOptions

router = Router(tags=["Files"])

if TYPE_CHECKING:
    from pydantic import BaseModel as OptionsIn
else:

    class OptionsIn(body_like(ReadOptions, without=("code_page", "text_column"))):
        text_column: list[str] = Field([], description="Send it several times to join columns.")


class ImportIn(OptionsIn):
    label: bool = Field(False, description="Then label the new reports: follow the finished job's `next`.")


class ExportIn(Body):
    what: Literal["gold", "labels", "reports", "queue", "predictions", "auto", "model"] = "gold"
    format: str = "jsonl"
    by: str = Field("report", description="What a row stands for: report, patient or finding.")


@router.post("projects/{name}/imports", response={202: JobOut})
def import_reports(
    request: HttpRequest, name: str, files: File[list[UploadedFile]], options: Form[ImportIn]
) -> Status[Job]:
    """Imports the form's `files`, with the options of `goldread import_reports`."""
    member, given = (
        member_of(request, ADMINS, name=name),
        ReadOptions(**options.model_dump(exclude={"label"})),
    )
    if given.suggestions:
        naming.for_import(member.project, incoming.with_answers(given).suggestions)
    upload = uploads.keep(member.project, files)
    return Status(202, uploads.launch(member.project, upload, given, member.user, "api", label=options.label))


@router.post("projects/{name}/labellings", response={202: JobOut})
def label_reports(
    request: HttpRequest, name: str, files: File[list[UploadedFile]], options: Form[OptionsIn]
) -> Status[Job]:
    """Labels the files' reports with the current model, as `goldread label` does. They are not imported."""
    member, given = member_of(request, ADMINS, name=name), ReadOptions(**options.model_dump())
    return Status(202, uploads.launch_labelling(member.project, files, given, member.user))


@router.post("projects/{name}/exports", response={202: JobOut})
def export(request: HttpRequest, name: str, asked: ExportIn) -> Status[Job]:
    """Writes a file, with the options of `goldread export`."""
    member = member_of(request, ADMINS, name=name)
    return Status(202, downloads.launch(member.project, author=member.user, **asked.model_dump()))
