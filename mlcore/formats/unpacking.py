"""The files behind a path: itself, or those in a folder or a zip."""

import contextlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from mlcore.errors import Refusal
from mlcore.formats import limits
from mlcore.formats.options import ReadOptions
from mlcore.formats.source import Source, Stream, decoded, storable

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def shown_name(path: Path, options: ReadOptions, number: int) -> str:
    """A file may be named after its patient."""
    return f"file {number}" if options.deidentify else path.name


def sources(path: Path, options: ReadOptions, number: int = 1) -> Iterator[Source]:
    """`number` is the path's place among those given."""
    name = shown_name(path, options, number)
    if not path.is_dir():
        yield from _file(path, name, "", options)
        return
    files = (it for it in sorted(path.rglob("*")) if it.is_file() and not _is_clutter(it.relative_to(path)))
    for place, file in enumerate(files, 1):
        inner = f"entry {place} in {name}" if options.deidentify else file.relative_to(path).as_posix()
        yield from _file(file, inner, str(file.parent), options)


def _file(path: Path, name: str, folder: str, options: ReadOptions) -> Iterator[Source]:
    try:
        # A pipe can be read only once.
        content = (
            Stream(lambda: path.open("rb"), path.stat().st_size) if path.is_file() else path.read_bytes()
        )
        source = _source(name, path, folder, content, options)
        with source.open() as file:
            is_zip = file.read(4) in _ZIP_SIGNATURES
    except OSError as error:
        shown = name if options.deidentify else path
        raise Refusal(f"Cannot read {shown}: {error.strerror}. Check the name and the permissions.") from None
    if is_zip or source.suffix == ".zip":
        yield from _members(source, path if path.is_file() else None)
    else:
        yield source


def _members(packed: Source, path: Path | None) -> Iterator[Source]:
    # Left open: its members are read later, and it closes with the last of them.
    archive = open_zip(packed, path)
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        yield packed
        return
    check_unpacked_size(archive, packed, limits.MOST_UNPACKED)
    for place, member in enumerate(archive.infolist(), 1):
        inner = _member_path(member)
        if member.filename.endswith(("/", "\\")) or _is_clutter(inner):
            continue
        name = f"{f'entry {place}' if packed.options.deidentify else inner} in {packed.name}"
        if member.flag_bits & _ENCRYPTED:
            raise Refusal(f"{name} is protected by a password. Unpack it, and give the files themselves.")
        if member.filename.lower().endswith(".zip"):
            raise Refusal(f"{name} is a zip inside a zip. Unpack the outer one, and give what it holds.")
        content = Stream(partial(_unpacking, archive, member, packed.name), member.file_size)
        yield _source(name, inner, f"{packed.name}/{inner.parent}", content, packed.options)


def open_zip(packed: Source, path: Path | None = None) -> zipfile.ZipFile:
    with _damage_refused(packed.name):
        return zipfile.ZipFile(path or io.BytesIO(packed.data))


def check_unpacked_size(archive: zipfile.ZipFile, packed: Source, most: int) -> None:
    size = sum(member.file_size for member in archive.infolist())
    most = min(most, max(limits.ALWAYS_UNPACKED, limits.MOST_PACKING * packed.size))
    if size > most:
        raise Refusal(
            f"{packed.name} would unpack to {size // limits.MB:,} MB, and the most for a file of its size is "
            f"{most // limits.MB:,} MB. Give its reports unpacked, or in smaller files."
        )


@contextlib.contextmanager
def _unpacking(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
    with _damage_refused(name), archive.open(member) as file:
        yield file


@contextlib.contextmanager
def _damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS:
        raise Refusal(
            f"{name} is damaged, or packed in an unusual way. Make it again, or give its files."
        ) from None


def _member_path(member: zipfile.ZipInfo) -> PurePath:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        name = decoded(name.encode("cp437", "replace"), "cp437")
    return PurePosixPath(name)


def _is_clutter(path: PurePath) -> bool:
    parts = (part for part in path.parts if part != "..")
    return any(part.startswith((".", "~$")) or part.lower() in _SYSTEM_FILES for part in parts)


def _source(name: str, path: PurePath, folder: str, content: bytes | Stream, options: ReadOptions) -> Source:
    return Source(
        storable(name), storable(path.stem), storable(path.suffix.lower()), content, options, folder=folder
    )
