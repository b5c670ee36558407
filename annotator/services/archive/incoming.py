"""Reads the files of an import to their end before anything is stored."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile

from annotator.models import Project
from annotator.selectors.patient_keys import deidentifier
from annotator.services.archive import recognising
from annotator.services.archive.outcome import Imported
from annotator.services.archive.revisions import Clash
from annotator.services.privacy import deidentifying
from annotator.storage import disk, storable
from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, Spool, Tally, collect, placed_records, read_records
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.text import LanguageWatch, language

REMARKS_SHOWN = 20
CORRECTIONS_LABEL = "Take another text under a known id as a correction"
_TO_CORRECT = {
    "browser": f"go back to the columns and tick “{CORRECTIONS_LABEL}”",
    "command": "import again with --corrections",
    "api": "send the files again with corrections=true",
}
_WITHOUT_TEXT = {
    "browser": "go back to the columns and choose “No column” as the report text",
    "command": "import again with --text-column -",
    "api": "send the files again with text_column=-",
}


@dataclass
class Remarks:
    """What was left out or mended. As text, it goes after the outcome."""

    others: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)

    def lines(self) -> list[str]:
        more = len(self.others) - REMARKS_SHOWN
        return [*self.others[:REMARKS_SHOWN], *[f"And {more:,} more such remarks."] * (more > 0)]

    def __str__(self) -> str:
        return "\n".join([str(self.tally), *self.lines()])


@dataclass(frozen=True)
class Incoming:
    records: Spool
    file_names: list[str]
    remarks: Remarks

    def outcome(self, imported: Imported) -> str:
        """Accounts for each row: what became of the records, and why the other rows are none."""
        tally = self.remarks.tally
        counts = f"{imported.counts()}{tally} Rows read: {imported.records + tally.counts.total():,}."
        return "\n".join([counts, *imported.stored_reports(), *self.remarks.lines()])


def options_for(scheme: Scheme, options: ReadOptions) -> ReadOptions:
    return replace(options, code_page=language(scheme.language).code_page)


def with_answers(options: ReadOptions) -> ReadOptions:
    """The formats read a labeller's answers as they read gold."""
    if options.gold and options.suggestions:
        raise Refusal("A file's labels are either gold or a labeller's suggestions. Choose one of the two.")
    return replace(options, gold=options.gold or bool(options.suggestions))


@contextmanager
def read(
    scheme: Scheme,
    paths: Sequence[Path],
    options: ReadOptions,
    *,
    project: Project | None = None,
    via: str = "browser",
) -> Iterator[Incoming]:
    """Store the records inside the block, so that a clash gets its place and a remedy that suits `via`."""
    with TemporaryFile(buffering=2**16, dir=disk.scratch()) as file:
        records, remarks, names = Spool(file), Remarks(), [storable.mended(path.name) for path in paths]
        placed = _placed(scheme, paths, options, remarks)
        if options.deidentify:
            # Before the spool, so that not even that holds a raw report.
            placed = deidentifying.cleaned(placed, None if options.corrections else project, remarks.others)
            names = list(map(deidentifier().file_name, names))
        placed = _watched(scheme, placed, remarks)
        collect(placed, records, [], remarks.tally, id_will_do=bool(options.suggestions))
        if project and project.reports.exists():
            _recognise(project, records, options, remarks)
        try:
            yield Incoming(records, names, remarks)
        except Clash as clash:
            place, _ = records.get(clash.record_id) or ("", None)
            if options.suggestions and clash.column == "text":
                raise Refusal(
                    f"{place}: {clash.cause} If the labeller saw a part or a copy of it, match by id alone: "
                    f"{_WITHOUT_TEXT[via]}. Otherwise leave it out."
                ) from None
            raise Refusal(
                f"{place}: {clash.cause} If the file is right, {_TO_CORRECT[via]}. "
                "Otherwise give this report an id of its own, or leave it out."
            ) from None


def _watched(
    scheme: Scheme, placed: Iterable[tuple[str, Record]], remarks: Remarks
) -> Iterator[tuple[str, Record]]:
    watch = LanguageWatch(scheme.language)
    for place, record in placed:
        watch.see(record.id, record.text)
        yield place, record
    remarks.others[:0] = watch.warnings()


def _recognise(project: Project, records: Spool, options: ReadOptions, remarks: Remarks) -> None:
    if recognised := recognising.give_stored_ids(project, records, corrections=options.corrections):
        remarks.others.insert(
            0, f"Rows without an id that were known by their text and columns: {recognised:,}."
        )
    if recognising.seems_doubled(project, records):
        remarks.others.insert(
            0,
            "The project seems to have had these reports already, under other ids. "
            "If the file was imported before with other columns, take one of the two imports back.",
        )


def _placed(
    scheme: Scheme, paths: Sequence[Path], options: ReadOptions, remarks: Remarks
) -> Iterator[tuple[str, Record]]:
    options = options_for(scheme, with_answers(options))
    return placed_records(paths, options, scheme, remarks.others, remarks.tally, for_project=True)


def raw_records(scheme: Scheme, paths: Sequence[Path], options: ReadOptions) -> Iterator[Record]:
    """As the files have them, for a preview. Only as much is read as is asked for."""
    return (record for _, record in _placed(scheme, paths, options, Remarks()))


def read_for_training(
    scheme: Scheme, paths: Sequence[Path], options: ReadOptions
) -> tuple[list[Record], str]:
    """For a command without a project: the files' records, and what to add to its outcome."""
    remarks, options = Remarks(), options_for(scheme, options)
    records = read_records(paths, options, scheme, skipped=[], remarks=remarks.others, tally=remarks.tally)
    return records, str(remarks)
