"""Freezes the gold set under a name. A release is a file written once, and never rebuilt."""

import hashlib
import os
import re
import shutil
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from annotator.models import Job, Project, Release
from annotator.selectors.export import data_sheet, exports
from annotator.selectors.export.release_files import digest_of, file_name, find, open_gold, path_of, sheet_of
from annotator.services.background import jobs
from annotator.storage import disk
from annotator.storage.write_lock import snapshot
from mlcore.errors import Refusal
from mlcore.formats import ExportLayout, write_loadable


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
            path_of(release).parent.mkdir(exist_ok=True)
            shutil.move(draft, path_of(release))
    return release


def _write(release: Release, draft: Path) -> None:
    project, tally = release.project, data_sheet.GoldCounts()
    with snapshot(), draft.open("w+b") as file:
        project.refresh_from_db()
        _check_gold(project)
        release.version = project.version
        records = map(tally.add, exports.gold(project, project.reports.included()))
        release.count = write_loadable(records, file, ExportLayout(project.scheme, (), scratch=draft.parent))
        release.sha256 = digest_of(file)
        os.fsync(file.fileno())
        release.data_sheet = data_sheet.write(release, tally)


def delete_file(release: Release) -> None:
    """Its name, checksum and data sheet stay, so that a paper that cites it can still be checked."""
    if not release.withdrawals.exists():
        raise Refusal(f"No patient of the release '{release.name}' has withdrawn, so its file stays.")
    if twin := Release.objects.filter(sha256=release.sha256, withdrawals=None).first():
        raise Refusal(
            f"A release of the project '{twin.project.name}' has the same file. Withdraw them there too."
        )
    path_of(release).unlink(missing_ok=True)


def write_out(release: Release, folder: Path) -> list[Path]:
    """Copy the gold and the data sheet into a folder. No file with other content is overwritten."""
    sheet = sheet_of(release)
    gold_path, sheet_path = (folder / file_name(release, suffix) for suffix in ("jsonl", "md"))
    for path, digest in [(gold_path, release.sha256), (sheet_path, hashlib.sha256(sheet).hexdigest())]:
        if path.exists():
            with path.open("rb") as file:
                if digest_of(file) != digest:
                    raise Refusal(f"{path} exists, with other content. Move it, or name another folder.")
    with open_gold(release) as source:
        folder.mkdir(parents=True, exist_ok=True)
        with gold_path.open("wb") as target:
            shutil.copyfileobj(source, target)
    sheet_path.write_bytes(sheet)
    return [gold_path, sheet_path]
