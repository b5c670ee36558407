"""On the worker: train without a site, and score that site's training gold."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

from django.urls import reverse

from annotator.models import Job
from annotator.selectors import round_sample
from annotator.selectors.evaluation.sites import RESULT_FORMAT, MarkScores, SiteScores
from annotator.selectors.reading import suggestions
from annotator.selectors.scheme import terminologies
from annotator.services.background import jobs
from mlcore.annotation import Annotation, answers_of
from mlcore.errors import Refusal
from mlcore.evaluation import EntitySample, RelationSample, Sample, evaluate, evaluate_entities, relation_f1
from mlcore.extract import beside_the_rules
from mlcore.loop import (
    Answers,
    RoundSettings,
    held_out_entities,
    held_out_site,
    labelled_sites,
    leave_one_site_out,
    marked_sites,
)
from mlcore.progress import Progress, part_of
from mlcore.records import Record
from mlcore.rules import RuleLabeler
from mlcore.scheme import Scheme


def perform(job: Job) -> None:
    project, progress, chosen = job.project, partial(jobs.report_progress, job), job.params["site"]
    progress("Loading the reports", 0)
    rules, settings = suggestions.labeler(project.version.pk), RoundSettings(**job.params["settings"])
    scheme = terminologies.with_paths(project, rules.scheme)
    # As in a round, the learner sees a sample of the unread reports.
    archive = sorted(project.reports.included().values_list("pk", flat=True))
    records = list(round_sample.draw(project, archive, round_sample.Unread(project), settings).values())
    marked = [it for it in marked_sites(records) if chosen in ("", it)] if scheme.spans else []
    has_labels = scheme.classified.labels and any(chosen in ("", it) for it in labelled_sites(records))
    scores, share = dict[str, SiteScores](), 0.0
    # With nothing to score at all, the labels' refusal says why.
    if has_labels or (scheme.classified.labels and not marked):
        share = 0.5 if marked else 1
        scores = _of_labels(rules, records, settings, chosen, part_of(progress, 0, share))
    elif not marked:
        raise Refusal(
            "Holding a site out needs marked training gold from it and another. Read more reports first."
        )
    by_id = {record.id: record for record in records}
    for at, site in enumerate(marked):
        step = part_of(part_of(progress, share, 1), at / len(marked), (at + 1) / len(marked))
        found = held_out_entities(scheme, records, settings, site, step)
        marks = _of_marks(scheme, [by_id[it] for it in found], list(found.values()))
        scores[site] = replace(scores.get(site, SiteScores(site)), marks=tuple(marks))
    jobs.finish(
        job,
        f"Sites held out and scored: {len(scores):,}.",
        format=RESULT_FORMAT,
        sites=list(map(asdict, scores.values())),
        url=reverse("evaluation-sites", args=[project.name]),
    )


def _of_labels(
    rules: RuleLabeler, records: Sequence[Record], settings: RoundSettings, site: str, progress: Progress
) -> dict[str, SiteScores]:
    if site:
        answers = {site: held_out_site(rules.scheme, records, settings, site, progress)}
    else:
        answers = leave_one_site_out(rules.scheme, records, settings, progress)
    gold = {record.id: record for record in records if record.labels}
    return {name: _score(name, labels, gold, rules) for name, labels in answers.items()}


def _score(site: str, answers: Answers, gold: dict[str, Record], rules: RuleLabeler) -> SiteScores:
    records = [gold[external_id] for external_id in answers]
    sample = Sample.of(
        rules.scheme,
        [answers_of(record.labels, record.left_empty) for record in records],
        answers.values(),
        [rules.label(record.text).labels for record in records],
        patients=[record.patient for record in records],
    )
    overall = evaluate(sample).overall
    return SiteScores(site, len(records), overall.micro_f1, overall.macro_f1)


def _of_marks(scheme: Scheme, gold: Sequence[Record], found: Sequence[Annotation]) -> Iterator[MarkScores]:
    reports = beside_the_rules(scheme, gold, found)
    entities = evaluate_entities(EntitySample.of_reports(scheme.span_types, reports))
    yield MarkScores("Entities, exact", len(reports), entities.overall.exact.f1)
    if entities.states:
        yield MarkScores("States of entities", len(reports), entities.states.overall.f1)
    if linked := [it for it in reports if it.is_linked]:
        f1 = relation_f1(RelationSample.of_reports(scheme.relation_types, linked))
        yield MarkScores("Relations, from the text", len(linked), f1)
