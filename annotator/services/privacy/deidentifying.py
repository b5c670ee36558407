"""De-identifies the records of an import, and shows beforehand what that would do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from django.conf import settings

from annotator.models import Project
from annotator.selectors.patient_keys import deidentifier
from annotator.storage.bulk import chunks
from mlcore.deidentify import Deidentifier, LikelyName, Redaction, archive_words
from mlcore.formats import PREVIEW_ROWS
from mlcore.records import Record

# The first reports of the files: those that show the archive's words, and those that a preview searches.
SAMPLED, SEARCHED = 1_000, 200
NAMES_SHOWN = 30


def for_import(first: Sequence[Record]) -> Deidentifier:
    """For a job or a command, since the name model needs torch."""
    hide = _for_archive(first)
    return hide.with_name_model(settings.NAME_MODEL) if settings.NAME_MODEL else hide


def _for_archive(first: Sequence[Record]) -> Deidentifier:
    return replace(deidentifier(), archive_words=archive_words(first[:SAMPLED]))


def cleaned(
    placed: Iterator[tuple[str, Record]], project: Project | None, remarks: list[str]
) -> Iterator[tuple[str, Record]]:
    """A report that `project` holds gets its stored text, if only what was hidden in it differs."""
    first, otherwise = list(islice(placed, SAMPLED)), 0
    hide = for_import([record for _, record in first])
    for chunk in chunks(chain(first, placed)):
        hidden = [hide.record(raw) for _, raw in chunk]
        stored = _stored_texts(project, [record.id for record in hidden])
        for (place, raw), record in zip(chunk, hidden, strict=True):
            texts = [] if record.text in stored[record.id] else stored[record.id]
            as_before = next(filter(None, (hide.as_before(raw, text) for text in texts)), None)
            otherwise += as_before is not None
            yield place, as_before or record
    if otherwise:
        remarks.insert(
            0,
            f"Stored reports in which other words would be hidden now: {otherwise:,}. They stay as they are. "
            "To replace them, take their earlier import back, or import these files as corrections.",
        )


def _stored_texts(project: Project | None, ids: list[str]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    if project:
        revisions = project.reports.filter(external_id__in=ids).order_by("-revision")
        for report_id, text in revisions.values_list("external_id", "text"):
            texts[report_id].append(text)
    return texts


@dataclass(frozen=True)
class DryRun:
    """What de-identification would do to the first reports, without the name model."""

    shown: list[Redaction]
    searched: int
    # How many identifiers of each kind would go from the texts that were searched.
    removed: list[tuple[str, int]]
    # The most frequent, each at its first place and with the number of reports that have it.
    likely_names: list[tuple[LikelyName, int]]
    more_names: int


def dry_run(records: Iterable[Record]) -> DryRun:
    first = list(islice(records, SAMPLED))
    previews = list(map(_for_archive(first).preview, first[:SEARCHED]))
    places = {it.name: it for preview in previews[::-1] for it in preview.likely_names[::-1]}
    reports = Counter(name for it in previews for name in dict.fromkeys(one.name for one in it.likely_names))
    return DryRun(
        previews[:PREVIEW_ROWS],
        len(previews),
        Counter(kind for preview in previews for _, kind in preview.pieces if kind).most_common(),
        [(places[name], count) for name, count in reports.most_common(NAMES_SHOWN)],
        max(len(reports) - NAMES_SHOWN, 0),
    )
