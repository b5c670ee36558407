"""Stores a terminology in the home, under its checksum."""

import hashlib
from pathlib import Path
from uuid import uuid4

from django.contrib.auth.models import User

from annotator.models import CodeList, Project
from mlcore.terminology import read_terminology


def store(project: Project, file: Path, author: User | None = None) -> CodeList:
    """Check a terminology, and keep it in place of the last one of its name."""
    count = len(read_terminology(file, project.scheme.language))
    content = file.read_bytes()
    stored = CodeList(
        project=project,
        name=file.name,
        sha256=hashlib.sha256(content).hexdigest(),
        count=count,
        author=author,
    )
    stored.path.parent.mkdir(exist_ok=True)
    draft = stored.path.with_name(uuid4().hex)
    draft.write_bytes(content)
    draft.replace(stored.path)
    stored.save()
    return stored
