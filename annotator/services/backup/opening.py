"""Opens a backup once it is known to be whole, and no newer than this Goldread."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.db.migrations.loader import MigrationLoader

from annotator.services.backup import home_files
from annotator.services.backup.manifest import HOME_FOLDER, Manifest, read_manifest, table_entry, too_new
from mlcore.errors import Refusal

# What zipfile raises depends on which byte is wrong.
_DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, KeyError, OSError)


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = read_manifest(archive)
            for name in [
                *map(table_entry, manifest.tables),
                *(f"{HOME_FOLDER}/{it}" for it in manifest.files),
            ]:
                with archive.open(name) as entry:
                    # Reading an entry to its end checks its checksum.
                    while entry.read(1 << 20):
                        pass
        except _DAMAGE:
            raise damaged(path) from None
        if set(manifest.migrations) - set(MigrationLoader(None).graph.nodes):
            raise too_new(manifest)
        yield archive, manifest


def damaged(path: object) -> Refusal:
    return Refusal(f"{path} is damaged, or is not a Goldread backup. Nothing was changed. Use another copy.")


def unpack_files(archive: ZipFile, manifest: Manifest, folder: Path) -> dict[Path, Path]:
    """Each file's place in the home, and where it waits."""
    files = {}
    for name in manifest.files:
        if not name or Path(name).is_absolute() or ".." in Path(name).parts or not home_files.matters(name):
            raise damaged(archive.filename)
        files[settings.HOME / name] = source = Path(archive.extract(f"{HOME_FOLDER}/{name}", folder))
        source.chmod(0o600)
    return files
