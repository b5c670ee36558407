"""The files behind a path: itself, or those in a folder or a zip."""

import contextlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath

from mlcore.errors import Refusal
from mlcore.formats.options import ReadOptions
from mlcore.formats.table import Source, storable

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800

# Reports pack about tenfold. A zip far beyond that would only fill the memory.
_MOST_PACKING = 200
_ALWAYS_UNPACKED = 50 * 2**20
_MOST_UNPACKED = 2 * 2**30


def sources(path: Path, options: ReadOptions) -> Iterator[Source]:
    if not path.is_dir():
        yield from _file(path, path.name, options)
        return
    for file in sorted(path.rglob("*")):
        inner = file.relative_to(path)
        if file.is_file() and not _is_clutter(inner):
            yield from _file(file, inner.as_posix(), options)


def _file(path: Path, name: str, options: ReadOptions) -> Iterator[Source]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check the name and the permissions.") from None
    source = _source(name, path, data, options)
    if data.startswith(_ZIP_SIGNATURES) or source.suffix == ".zip":
        yield from _members(source)
    else:
        yield source


def _members(packed: Source) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(io.BytesIO(packed.data)) as archive:
            if _OFFICE_MEMBERS.intersection(archive.namelist()):
                yield packed
                return
            _check_size(archive, packed)
            for member in archive.infolist():
                path = _member_path(member)
                if not member.filename.endswith(("/", "\\")) and not _is_clutter(path):
                    name = f"{path} in {packed.name}"
                    yield _source(name, path, _unpack(archive, member, name), packed.options)
    except _ZIP_FAULTS:
        raise Refusal(
            f"{packed.name} is damaged, or packed in an unusual way. Make the zip again, or give its files."
        ) from None


def _check_size(archive: zipfile.ZipFile, packed: Source) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > min(_MOST_UNPACKED, max(_ALWAYS_UNPACKED, _MOST_PACKING * len(packed.data))):
        raise Refusal(
            f"{packed.name} would unpack to {size // 2**20:,} MB, too much for a zip of its size. "
            "Give its files unpacked, or in smaller zips."
        )


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Refusal(f"{name} is protected by a password. Unpack it, and give the files themselves.")
    if member.filename.lower().endswith(".zip"):
        raise Refusal(f"{name} is a zip inside a zip. Unpack the outer one, and give what it holds.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _member_path(member: zipfile.ZipInfo) -> PurePath:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name)


def _is_clutter(path: PurePath) -> bool:
    parts = (part for part in path.parts if part != "..")
    return any(part.startswith((".", "~$")) or part.lower() in _SYSTEM_FILES for part in parts)


def _source(name: str, path: PurePath, data: bytes, options: ReadOptions) -> Source:
    return Source(storable(name), storable(path.stem), storable(path.suffix.lower()), data, options)
