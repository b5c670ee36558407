"""Adds reports to the evaluation set, so that rare findings get enough examples."""

import numpy as np
from django.db import transaction
from django.db.models import Q

from annotator.models import Prediction, Project, QueueItem, Report, Round, Training
from annotator.services import evaluation_set, queue, rounds
from annotator.services.chunks import chunks
from annotator.services.scores import unpacked
from mlcore.errors import Refusal
from mlcore.evaluation import enlargement
from mlcore.evaluation.sample import Floats
from mlcore.records import TEST, TRAIN


def size_of(project: Project) -> int:
    return project.reports.included().filter(split=TEST).count()


@transaction.atomic
def enlarge(project: Project, count: int, *, from_size: int, stratified: bool = True) -> int:
    """Draw and queue up to `count` reports. With `from_size`, a form that is sent twice draws once."""
    project.lock()
    round_ = _round_to_draw_from(project, from_size)
    rows = _drawn_or_free(round_)
    if all(row[1] == TEST for row in rows):
        raise Refusal(
            "Every report has been read, waits in the queue, or shares a patient or a text "
            "with one that has. Import more, then run a round."
        )
    report_ids, splits, sites, chances, rule_states = map(np.array, zip(*rows, strict=True))
    findings = enlargement.rule_findings(
        round_.scheme, unpacked(rule_states.tolist(), round_.scheme, round_.scheme)
    )
    if not stratified:
        findings = np.ones((len(rows), 1), dtype=bool)
    random = np.random.default_rng([from_size, *project.name.encode()])
    drawn, raised = enlargement.enlarge(findings, sites.tolist(), chances, splits == TRAIN, count, random)
    _store_chances(report_ids[raised != chances], raised[raised != chances])
    for chunk in chunks(report_ids[drawn].tolist()):
        Report.objects.filter(pk__in=chunk).update(split=TEST)
        round_.predictions.filter(report__in=chunk).update(automatic=False)
    evaluation_set.queue_unread(project)
    queue.mix_in_evaluation(project)
    return len(drawn)


def _round_to_draw_from(project: Project, from_size: int) -> Round:
    if project.current_round is None:
        raise Refusal("The draw goes by the labels of a round. Run a round first.")
    if rounds.active_job(project):
        raise Refusal("A round is under way. Wait for it to end, then enlarge the evaluation set.")
    if (size := size_of(project)) != from_size:
        raise Refusal(
            f"The evaluation set has changed since this page was opened: it holds {size:,} reports now. "
            "Send this again to add more."
        )
    return project.current_round


def _drawn_or_free(round_: Round) -> list[tuple[int, str, str, float, str]]:
    """The evaluation set, and the reports that share no patient or text with any gold, past or coming."""
    project = round_.project
    columns = "pk", "external_id", "patient", "text_hash", "split", "site", "evaluation_chance", "exclusion"
    reports = list(project.reports.order_by("pk").values_list(*columns, named=True))
    trainings = Training.objects.filter(round__project=project).values_list("report_ids", flat=True)
    trained = {external_id for ids in trainings for external_id in ids}
    items = project.items.filter(Q(state__in=QueueItem.WAITING) | Q(readings__isnull=False))
    touched = {*items.values_list("report", flat=True), *project.gold.values_list("pk", flat=True)}
    seen = [
        one for one in reports if one.external_id in trained or (one.pk in touched and one.split == TRAIN)
    ]
    patients, texts = {one.patient for one in seen} - {""}, {one.text_hash for one in seen}
    rule_states = dict(Prediction.objects.filter(round=round_).values_list("report", "rule_states"))
    return [
        (one.pk, one.split, one.site, one.evaluation_chance, rule_states[one.pk])
        for one in reports
        if one.pk in rule_states
        and not one.exclusion
        and (one.split == TEST or (one.patient not in patients and one.text_hash not in texts))
    ]


def _store_chances(report_ids: enlargement.Rows, chances: Floats) -> None:
    for chance in np.unique(chances).tolist():
        for chunk in chunks(report_ids[chances == chance].tolist()):
            Report.objects.filter(pk__in=chunk).update(evaluation_chance=chance)
