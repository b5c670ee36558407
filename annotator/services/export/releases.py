"""Freezes the gold set under a name. A release is a file written once, and never rebuilt."""

import hashlib
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from annotator.models import Job, Project, Release
from annotator.services import disk
from annotator.services.background import jobs
from annotator.services.export import data_sheet, exports
from annotator.services.export.snapshot import snapshot
from annotator.services.privacy import withdrawn
from mlcore.errors import Refusal
from mlcore.formats import loadable
from mlcore.formats.layout import Layout


def find(project: Project, name: str) -> Release | None:
    """Names that differ only in case are one name, as they would be one file on many disks."""
    wanted = unicodedata.normalize("NFC", name).casefold()
    releases = project.releases.defer("data_sheet")
    return next((release for release in releases if release.name.casefold() == wanted), None)


def _checked_name(project: Project, name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise Refusal(
            f"'{name}' cannot be part of a file's name. "
            "Use up to 60 letters, digits, '.', '-' and '_', and start with a letter or a digit."
        )
    if taken := find(project, name):
        raise Refusal(f"There is a release '{taken.name}', and a release never changes. Choose another name.")
    return name


def _check_gold(project: Project) -> None:
    if not project.gold.filter(report__exclusion="").exists():
        raise Refusal(f"The project '{project.name}' has no gold to release. Read or import some first.")


def launch(project: Project, name: str, author: User) -> Job:
    name = _checked_name(project, name)
    _check_gold(project)
    return jobs.launch(project, Job.Kind.RELEASE, {"name": name}, author)


def perform(job: Job) -> None:
    jobs.report_progress(job, "Writing the gold set and its data sheet", 0.3)
    freeze(job.project, job.params["name"], job)


def freeze(project: Project, name: str, job: Job | None = None) -> Release:
    release = Release(project=project, name=_checked_name(project, name), author=job.author if job else None)
    with TemporaryDirectory(dir=disk.scratch()) as folder:
        draft = Path(folder, "gold.jsonl")
        _write(release, draft)
        with transaction.atomic():
            project.lock()
            _checked_name(project, name)
            release.save()
            if job:
                message = f"The release '{release.name}' is frozen. Reports: {release.count:,}."
                jobs.finish(job, message, url=reverse("releases", args=[project.name]))
            _path(release).parent.mkdir(exist_ok=True)
            shutil.move(draft, _path(release))
    return release


def _write(release: Release, draft: Path) -> None:
    project, tally = release.project, data_sheet.Tally()
    with snapshot(), draft.open("w+b") as file:
        project.refresh_from_db()
        _check_gold(project)
        release.version = project.version
        records = map(tally.add, exports.gold(project, project.reports.included()))
        release.count = loadable.write(records, file, Layout(project.scheme, (), scratch=draft.parent))
        release.sha256 = _digest(file)
        os.fsync(file.fileno())
        release.data_sheet = data_sheet.write(release, tally)


def _path(release: Release) -> Path:
    return Path(settings.HOME, "releases", f"{release.sha256}.jsonl")


def _digest(file: BinaryIO) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while block := file.read(1 << 20):
        digest.update(block)
    file.seek(0)
    return digest.hexdigest()


def file_name(release: Release, suffix: str) -> str:
    return f"{release.project.name}-{release.name}.{suffix}"


def open_gold(release: Release) -> BinaryIO:
    """The file to hand out. A withdrawn patient's text leaves Goldread no more."""
    if release.withdrawals.exists():
        raise Refusal(withdrawn.warning(release))
    return _open(release)


def reports_in(release: Release) -> Iterator[tuple[str, str]]:
    """Each report's id and patient."""
    with _open(release) as file:
        yield from ((record["id"], record.get("patient") or "") for record in map(json.loads, file))


def has_file(release: Release) -> bool:
    return _path(release).exists()


def delete_file(release: Release) -> None:
    """Its name, checksum and data sheet stay, so that a paper that cites it can still be checked."""
    if not release.withdrawals.exists():
        raise Refusal(f"No patient of the release '{release.name}' has withdrawn, so its file stays.")
    if twin := Release.objects.filter(sha256=release.sha256, withdrawals=None).first():
        raise Refusal(
            f"A release of the project '{twin.project.name}' has the same file. Withdraw them there too."
        )
    _path(release).unlink(missing_ok=True)


def _open(release: Release) -> BinaryIO:
    """The release's file, once its bytes are known to be those that were frozen."""
    remedy = f"Restore releases/{_path(release).name} in the data folder from a backup."
    try:
        file = _path(release).open("rb")
    except FileNotFoundError:
        raise Refusal(f"The file of the release '{release.name}' is missing. {remedy}") from None
    if _digest(file) != release.sha256:
        file.close()
        raise Refusal(f"The file of the release '{release.name}' has changed since it was frozen. {remedy}")
    return file


def sheet_of(release: Release) -> bytes:
    """The data sheet as it was frozen, under a warning if a patient has withdrawn since."""
    warning = withdrawn.warning(release)
    return (f"**{warning}**\n\n{release.data_sheet}" if warning else release.data_sheet).encode()


def write_out(release: Release, folder: Path) -> list[Path]:
    """Copy the gold and the data sheet into a folder. No file with other content is overwritten."""
    sheet = sheet_of(release)
    gold_path, sheet_path = (folder / file_name(release, suffix) for suffix in ("jsonl", "md"))
    for path, digest in [(gold_path, release.sha256), (sheet_path, hashlib.sha256(sheet).hexdigest())]:
        if path.exists():
            with path.open("rb") as file:
                if _digest(file) != digest:
                    raise Refusal(f"{path} exists, with other content. Move it, or name another folder.")
    with open_gold(release) as source:
        folder.mkdir(parents=True, exist_ok=True)
        with gold_path.open("wb") as target:
            shutil.copyfileobj(source, target)
    sheet_path.write_bytes(sheet)
    return [gold_path, sheet_path]
