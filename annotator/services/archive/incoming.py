"""Reads the files of an import to their end before anything is stored."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings

from annotator.services.privacy.pseudonyms import deidentifier
from mlcore.deidentify import Preview
from mlcore.formats import ReadOptions
from mlcore.formats.reading import collect, placed_records
from mlcore.formats.spool import Spool
from mlcore.scheme import Scheme
from mlcore.text import language

REMARKS_SHOWN = 20


@dataclass
class Remarks:
    """What was left out or mended. As text, it goes after the outcome."""

    blank: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        first = (
            f" Left out for having no text: {len(self.blank):,}, first {self.blank[0]}." if self.blank else ""
        )
        more = len(self.others) - REMARKS_SHOWN
        return "\n".join(
            [first, *self.others[:REMARKS_SHOWN], *[f"And {more:,} more such remarks."] * (more > 0)]
        )


@dataclass(frozen=True)
class Incoming:
    records: Spool
    file_names: list[str]
    remarks: Remarks


def options_for(scheme: Scheme, options: ReadOptions) -> ReadOptions:
    return replace(options, code_page=language(scheme.language).code_page)


@contextmanager
def read(scheme: Scheme, paths: Sequence[Path], options: ReadOptions) -> Iterator[Incoming]:
    # In the data folder, which is meant for patient data. The system's own may be held in memory.
    with TemporaryFile(buffering=2**16, dir=settings.HOME) as file:
        records, remarks, names = Spool(file), Remarks(), [path.name for path in paths]
        placed = placed_records(paths, options_for(scheme, options), scheme, remarks.others)
        if options.deidentify:
            # Before the spool, so that not even that holds a raw report.
            hide = deidentifier()
            placed = ((place, hide.record(record)) for place, record in placed)
            names = [hide.file_name(name) for name in names]
        collect(placed, records, remarks.blank)
        yield Incoming(records, names, remarks)


def what_would_go(scheme: Scheme, paths: Sequence[Path], options: ReadOptions, count: int) -> list[Preview]:
    """What de-identification would do to the first reports."""
    hide, placed = deidentifier(), placed_records(paths, options_for(scheme, options), scheme, [])
    return [hide.preview(record) for _, record in islice(placed, count)]
