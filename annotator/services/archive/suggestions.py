"""Imports another labeller's answers. They never become gold, and tell nothing about a report's split."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from annotator.models import AnswerSet, Batch, LabellerAnswer, Project, Report
from annotator.models.reports import text_hash
from annotator.selectors import labellers
from annotator.services.archive import importing
from annotator.services.archive.incoming import Incoming
from annotator.services.archive.outcome import Imported
from annotator.services.labellers import naming
from annotator.storage import bulk, write_lock
from mlcore.annotation import Annotation, Said, as_it_stands
from mlcore.errors import Refusal
from mlcore.formats import LeftOut, ReadOptions, Spool
from mlcore.records import Record

_COLUMNS = ("answer_set_id", "report_id", "text_hash", "annotation", "failure")
_ALL_NEW = (
    "No text was one that the project had, so all became new reports. If they are parts of its "
    "reports, take this import back, and give the file an id column in place of the text."
)


@contextmanager
def storing(
    project: Project, read: Incoming, options: ReadOptions, author: User | None
) -> Iterator[Imported]:
    """The block runs in the transaction that publishes them. Reports that the project lacks are added."""
    name = naming.for_import(project, options.suggestions)
    keys = {key for it in read.records if (said := it.annotation) for key in (*said.labels, *said.left_empty)}
    if not keys:
        raise Refusal(
            "The files hold no answer to a label of the scheme, so nothing was stored. "
            "Name each column as a label's key or title, or choose the files' format."
        )
    copies, has_rows_without_ids = (
        _Copies(project, read.records),
        any(it.id_is_derived for it in read.records),
    )
    reports = _Reports(project, read.records, copies)
    held_back: list[tuple[Report, Record]] = []
    with importing.staged(
        project, reports, read.file_names, author, corrections=options.corrections
    ) as staged:
        writer, outcome = _Writer(staged.batch, name, keys), staged.outcome
        _write_own(writer, (it for it in read.records if it.id not in staged.changing), read, copies, outcome)
        for some in write_lock.pieces((pk, it) for it in read.records for pk in copies.of(it)):
            others = Report.objects.only("external_id", "text", "text_hash").in_bulk([pk for pk, _ in some])
            # A report's own row comes before that of a copy.
            pairs = [(others[pk], it) for pk, it in some if pk in others]
            writer.write([(own, it) for own, it in pairs if own.external_id not in staged.changing])
            held_back += [(own, it) for own, it in pairs if own.external_id in staged.changing]
        with staged.publishing():
            # Only now do these have their corrected texts.
            late = (placed[1] for it in staged.changing if (placed := read.records.get(it.id)))
            _write_own(writer, late, read, copies, outcome)
            writer.write(held_back)
            if not writer.reached:
                raise Refusal(
                    f"No row is of a report that the project has or can take, so nothing was stored."
                    f"{read.remarks.tally} "
                    "Import the reports first, or choose the column that holds their ids."
                )
            if not writer.changed:
                (writer.answer_set if outcome.batch else staged.batch).delete()
            if outcome.added and not outcome.known and reports.known and has_rows_without_ids:
                read.remarks.others.insert(0, _ALL_NEW)
            outcome.suggested = name, len(writer.reached), writer.changed
            yield outcome


def _write_own(
    writer: "_Writer", records: Iterable[Record], read: Incoming, copies: "_Copies", outcome: Imported
) -> None:
    """Each record's answers for the report of its id."""
    for chunk in write_lock.pieces(records):
        found = writer.answer_set.project.reports.current().filter(external_id__in=[it.id for it in chunk])
        stored = {report.external_id: report for report in found.only("external_id", "text", "text_hash")}
        for record in (it for it in chunk if not it.text or copies.of(it)):
            if record.text or record.id in stored:
                outcome.known += 1
            else:
                read.remarks.tally.leave_out(LeftOut.UNKNOWN, (read.records.get(record.id) or ("",))[0])
        # A record with an outdated text says nothing about today's.
        writer.write([(own, it) for it in chunk if (own := stored.get(it.id)) and it.text in ("", own.text)])


class _Copies:
    """A row without an id answers for every stored report that has its text, as far as its columns allow.

    Spacing does not count, since labellers such as CheXbert join a report's lines.
    """

    def __init__(self, project: Project, records: Spool) -> None:
        wanted = {_words_hash(it.text) for it in records if it.id_is_derived}
        self._stored: dict[str, list[tuple[int, str, date | None]]] = defaultdict(list)
        columns = project.reports.current().order_by("pk").values_list("text", "pk", "patient", "date")
        for text, pk, patient, day in columns.iterator() if wanted else ():
            if (digest := _words_hash(text)) in wanted:
                self._stored[digest].append((pk, patient, day))

    def of(self, it: Record) -> list[int]:
        alike = self._stored.get(_words_hash(it.text), ()) if it.id_is_derived else ()
        return [
            pk
            for pk, patient, day in alike
            if (it.patient or patient) == (patient or it.patient) and (it.date or day) == (day or it.date)
        ]


def _words_hash(text: str) -> str:
    return text_hash(" ".join(text.split()))


class _Reports:
    """The records as reports to import: without answers, and a known one without its further columns."""

    def __init__(self, project: Project, records: Spool, copies: _Copies) -> None:
        self._records, self._copies = records, copies
        self.known = set(project.reports.values_list("external_id", flat=True))

    def __iter__(self) -> Iterator[Record]:
        for it in self._records:
            if it.text and not self._copies.of(it):
                meta = {} if it.id in self.known else it.meta
                yield replace(it, meta=meta, labels=None, spans=None, findings=None, left_empty=frozenset())


class _Writer:
    """Stores each answer that differs from what the labeller has said before."""

    def __init__(self, batch: Batch, name: str, keys: set[str]) -> None:
        project = batch.project
        self._earlier = next((it for it in labellers.of_project(project.pk) if it.name == name), None)
        self._scheme = scheme = project.scheme
        self._keys = dict.fromkeys((key for key in scheme.by_key if key in keys), "")
        self.answer_set = AnswerSet.objects.create(
            project=project, labeller=name, version=project.version, questions=self._keys, batch=batch
        )
        self.reached: set[int] = set()
        self.changed = 0

    def write(self, pairs: list[tuple[Report, Record]]) -> None:
        new = {report.pk: (report, it) for report, it in pairs if report.pk not in self.reached}
        self.reached.update(new)
        records = [Record(report.external_id, report.text) for report, _ in new.values()]
        before = self._earlier.answers(self._scheme, records) if self._earlier else [None] * len(new)
        rows = []
        for (report, record), earlier in zip(new.values(), before, strict=True):
            said = record.annotation or Annotation()
            if said.findings and record.text != report.text:
                # Their offsets count in another text.
                said = replace(said, findings=tuple(it.moved(lambda _: ()) for it in said.findings))
            if self._in_effect(said) != self._in_effect(earlier or Annotation()):
                rows.append((self.answer_set.pk, report.pk, report.text_hash, json.dumps(said.as_json()), ""))
        with transaction.atomic():
            bulk.insert(LabellerAnswer, _COLUMNS, rows)
        self.changed += len(rows)

    def _in_effect(self, said: Annotation) -> Annotation:
        return as_it_stands(self._scheme, [Said(said, self._keys, self._scheme)])
