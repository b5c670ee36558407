"""On the worker: train without a site, and score that site's training gold."""

from dataclasses import asdict
from functools import partial

from django.urls import reverse

from annotator.models import Job
from annotator.selectors import round_sample
from annotator.selectors.evaluation.sites import RESULT_FORMAT, SiteScores
from annotator.selectors.reading import suggestions
from annotator.services.background import jobs
from mlcore.annotation import answers_of
from mlcore.evaluation import Sample, evaluate
from mlcore.loop import Answers, RoundSettings, held_out_site, leave_one_site_out
from mlcore.records import Record
from mlcore.rules import RuleLabeler


def perform(job: Job) -> None:
    project, progress = job.project, partial(jobs.report_progress, job)
    progress("Loading the reports", 0)
    rules, settings = suggestions.labeler(project.version.pk), RoundSettings(**job.params["settings"])
    # As in a round, the learner sees a sample of the unread reports.
    archive = sorted(project.reports.included().values_list("pk", flat=True))
    records = list(round_sample.draw(project, archive, round_sample.Unread(project), settings).values())
    if site := job.params["site"]:
        answers = {site: held_out_site(rules.scheme, records, settings, site, progress)}
    else:
        answers = leave_one_site_out(rules.scheme, records, settings, progress)
    gold = {record.id: record for record in records if record.labels}
    jobs.finish(
        job,
        f"Sites held out and scored: {len(answers):,}.",
        format=RESULT_FORMAT,
        sites=[asdict(_score(name, labels, gold, rules)) for name, labels in answers.items()],
        url=reverse("evaluation-sites", args=[project.name]),
    )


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
