"""The language model's answers to the reports of a trial, beside the gold."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotator.models import Job, Membership, Report
from annotator.selectors import labellers
from annotator.selectors.reading import backlog
from mlcore.annotation import Annotation
from mlcore.scheme import Label, Scheme, propagate, without_implied


@dataclass(frozen=True)
class Line:
    """One label on which the model or the gold has something to say."""

    title: str
    said: str
    # None: not assessed.
    gold: str | None
    is_wrong: bool
    quotes: list[str]
    findings: list[str]


@dataclass(frozen=True)
class Tried:
    report: Report
    lines: list[Line]
    # Why there is no answer at all.
    failure: str = ""


def of_job(job: Job, member: Membership) -> list[Tried]:
    """Without the reports that this admin has yet to read, or that have left the training set since."""
    project, scheme = job.project, job.project.scheme
    visible = project.reports_apart_from_evaluation().filter(~backlog.veiled_reports(member))
    reports = visible.select_related("gold").in_bulk(job.result["reports"])
    model = next((it for it in labellers.of_project(project.pk) if it.model == job.result["model"]), None)
    tried = []
    for report in filter(None, map(reports.get, job.result["reports"])):
        rows = list(model.stored.filter(text_hash=report.text_hash).order_by("pk")) if model else []
        said = model.answers(scheme, [report.as_record()])[0] if model else None
        if said is None or said.is_empty:
            tried.append(Tried(report, [], rows[-1].failure or "no usable answer" if rows else "no answer"))
            continue
        evidence = {key: row.evidence.get(key, ()) for row in rows for key in row.answer_set.questions}
        quotes = {key: [report.text[start:end] for start, end in ranges] for key, ranges in evidence.items()}
        gold = report.gold.annotation if hasattr(report, "gold") else Annotation()
        tried.append(Tried(report, list(_lines(scheme, said, gold, quotes))))
    return tried


def _lines(
    scheme: Scheme, said: Annotation, gold: Annotation, quotes: dict[str, list[str]]
) -> Iterator[Line]:
    given = propagate(scheme, said.labels)
    true = {key: it for key, it in gold.labels.items() if key in scheme.by_key}
    # Parents that only follow their children are left out.
    stated = (
        without_implied(scheme, said.labels, keep=[key for key in quotes if quotes[key]]),
        without_implied(scheme, true),
    )
    for label in scheme.tree:
        key = label.key
        abstains = key not in given and key not in said.left_empty
        if abstains or any(side.get(key, label.default) != label.default for side in stated):
            is_assessed = key in true or key in gold.left_empty
            yield Line(
                label.title,
                "abstains" if abstains else _shown(label, given.get(key)),
                _shown(label, true.get(key)) if is_assessed else None,
                is_assessed and not abstains and label.contradict(given.get(key), true.get(key)),
                quotes.get(key, []),
                [it.described(scheme) for it in said.findings or () if it.label == key],
            )


def _shown(label: Label, answer: str | None) -> str:
    return label.shown(answer) if answer else "none"
