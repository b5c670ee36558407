"""A project's terminologies. A scheme only names them, so that it can never point at a server's files."""

from pathlib import Path, PureWindowsPath

from annotator.models import CodeList, Project
from mlcore.errors import Refusal
from mlcore.scheme import Scheme, SpanType, with_codes
from mlcore.terminology import Terminology, read_terminology


def name_of(codes: str) -> str:
    # This flavour of path parts at both kinds of slash.
    return PureWindowsPath(codes).name


def with_names(scheme: Scheme) -> Scheme:
    return with_codes(scheme, {kind.key: name_of(kind.codes) for kind in scheme.spans if kind.codes})


def files_of(scheme: Scheme) -> list[Path]:
    """The terminologies of a scheme that was loaded from this machine's disk."""
    files = {Path(kind.codes) for kind in scheme.spans if kind.codes}
    if len({file.name for file in files}) < len(files):
        raise Refusal("Two of the scheme's terminologies have the same file name. Rename one.")
    return sorted(files)


def current(project: Project) -> dict[str, CodeList]:
    return {stored.name: stored for stored in project.code_lists.order_by("pk")}


def missing(project: Project) -> list[str]:
    """The names of the terminologies that the scheme asks for and nobody has uploaded."""
    named = {kind.codes for kind in project.scheme.spans if kind.codes}
    return sorted(named - current(project).keys()) if named else []


def terminology(project: Project, span_type: SpanType) -> Terminology | None:
    stored = current(project).get(span_type.codes) if span_type.codes else None
    return read_terminology(stored.path, project.scheme.language) if stored else None


def with_paths(project: Project, scheme: Scheme) -> Scheme:
    """The scheme as mlcore needs it. A type whose terminology is not uploaded yet has no codes."""
    paths = {name: str(stored.path) for name, stored in current(project).items()}
    return with_codes(scheme, {kind.key: paths.get(kind.codes, "") for kind in scheme.spans if kind.codes})
