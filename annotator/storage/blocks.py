"""Arrays that are derived from a table, in a file for each block of reports.

A file bears its block's stamp, so it is never read once a row has changed. Any of them may be deleted.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from filelock import FileLock
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from annotator.models.hiding import seeing_hidden
from annotator.storage import disk
from annotator.storage.coded import Coded
from annotator.storage.stamps import Source, current, report_range

Array = NDArray[Any]
Contents = Mapping[str, Array | Coded]

# Backups leave out what starts with a dot.
_FOLDER = ".blocks"
_VALUES = "values of "


class Block:
    def __init__(self, arrays: Mapping[str, Array] | Path) -> None:
        self._arrays = {} if isinstance(arrays, Path) else arrays
        # Mapped into memory: it outlives its file, and holds none open.
        self._file: Any = safe_open(arrays, "np") if isinstance(arrays, Path) else None

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(name)) if self._file else self._arrays[name]

    def sliced(self, name: str) -> Any:
        """To read some of an array, by `[start:end]`."""
        return self._file.get_slice(name) if self._file else self._arrays[name]

    @property
    def coded_names(self) -> list[str]:
        names = self._file.keys() if self._file else self._arrays
        return [it.removeprefix(_VALUES) for it in names if it.startswith(_VALUES)]

    def coded(self, name: str) -> Coded:
        return Coded(json.loads(self[_VALUES + name].tobytes()), self[name])


@dataclass(frozen=True)
class Derived:
    # It ends in a version, which must rise whenever `compute` comes to give something else.
    name: str
    source: Source
    # From the owner, and the first and last primary key of the reports.
    compute: Callable[[int, tuple[int, int]], Contents]
    # It has one block, number 0, which any change to the owner's rows outdates.
    is_whole: bool = False
    # Of whatever else `compute` depends on. Machines may differ in it, so each keeps the others' files.
    digest: Callable[[], str] = str

    def stamps(self, owner: int) -> dict[int, int]:
        found = current(self.source, owner)
        return {0: sum(found.values())} if self.is_whole and found else found

    def blocks(self, owner: int) -> list[Block]:
        """As the table is now, in order. Those that are missing are made."""
        found = self.stamps(owner).items()
        return [self.stored(owner, *it) or self.make(owner, *it) for it in found]

    def stored(self, owner: int, block: int, stamp: int) -> Block | None:
        with suppress(OSError, SafetensorError):
            return Block(self._path(owner, block, stamp))
        return None

    def missing(self, owner: int) -> list[tuple[int, int]]:
        """Blocks and their stamps."""
        found = self.stamps(owner).items()
        return [it for it in found if not self._path(owner, *it).exists()]

    def is_missing(self, owner: int, block: int, stamp: int) -> bool:
        """Whether this stamp is still the block's, and has no file."""
        is_current = self.stamps(owner).get(block) == stamp
        return is_current and not self._path(owner, block, stamp).exists()

    def make(self, owner: int, block: int, stamp: int) -> Block:
        # To hide or show an import changes no stamp.
        with seeing_hidden():
            arrays = dict(_as_arrays(self.compute(owner, report_range(block))))
        path = self._path(owner, block, stamp)
        # On a disk that is full or read-only, pages are only slower.
        with suppress(OSError), _lock():
            # Or a patient who has been withdrawn meanwhile would be written back.
            if self.stamps(owner).get(block) == stamp:
                path.parent.mkdir(parents=True, exist_ok=True)
                _delete(it for it in path.parent.glob(f"{block}-*") if it.stem != path.stem)
                with disk.replacing(path) as out:
                    out.write(save(arrays))
        return Block(arrays)

    def _path(self, owner: int, block: int, stamp: int) -> Path:
        return Path(f"{settings.HOME}/{_FOLDER}/{self.name}-of-{owner}/{block}-{stamp}.{self.digest() or 0}")


def keep_only(wanted: Callable[[], list[tuple[Derived, int]]]) -> None:
    """Delete every file but the current ones of these owners, who are asked for once nobody is writing."""
    if not Path(settings.HOME, _FOLDER).exists():
        return
    with _lock():
        kept = {
            derived._path(owner, *it).with_suffix("")
            for derived, owner in wanted()
            for it in derived.stamps(owner).items()
        }
        _delete(it for it in Path(settings.HOME, _FOLDER).glob("*/*") if it.with_suffix("") not in kept)
        for folder in set(Path(settings.HOME, _FOLDER).iterdir()) - {it.parent for it in kept}:
            with suppress(OSError):
                folder.rmdir()


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        # What NFS calls a deleted file that is still open. It goes by itself.
        if not path.name.startswith(".nfs"):
            path.unlink(missing_ok=True)


def _lock() -> FileLock:
    return FileLock(Path(settings.HOME, "blocks.lock"))


def _as_arrays(contents: Contents) -> Iterator[tuple[str, Array]]:
    for name, column in contents.items():
        if isinstance(column, Coded):
            yield _VALUES + name, np.frombuffer(json.dumps(column.values).encode(), np.uint8)
            yield name, column.codes.astype(np.min_scalar_type(len(column.values)))
        else:
            yield name, np.ascontiguousarray(column)
