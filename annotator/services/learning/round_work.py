"""A round on the worker. It publishes model, predictions and queue together, or nothing."""

import random
import shutil
from collections import Counter
from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Job, Prediction, Project, QueueItem, Reason, Round, Training
from annotator.models.rounds import pack_states
from annotator.services.background import jobs
from annotator.services.chunks import chunks
from annotator.services.learning.training_records import learning_records
from annotator.services.reading import queue
from annotator.services.scheme import terminologies
from mlcore.evaluation.entities import link_ranks
from mlcore.learners.model import load_model
from mlcore.loop.round import RoundResult, run_round
from mlcore.loop.settings import RoundSettings
from mlcore.records import TEST, Record, spans_from_json

LEARNING_SHARE = 0.85
ALWAYS_BLIND = (Reason.RANDOM, Reason.AUDIT)


def perform(job: Job) -> None:
    project = job.project
    progress = partial(jobs.report_progress, job)
    progress("Loading the reports", 0)
    _discard_unpublished(project)
    round_ = project.rounds.create(
        job=job, number=project.rounds.count() + 1, version=project.version, settings=job.params
    )
    records = dict(learning_records(project.reports.included()))
    report_ids = list(records)
    earlier = project.pinned_round or project.current_round
    items = project.items.values_list("report__external_id", flat=True)
    answered = items.filter(state__in=QueueItem.ANSWERED)
    result = run_round(
        terminologies.with_paths(project, round_.scheme),
        list(records.values()),
        RoundSettings(**job.params),
        previous=load_model(earlier.model_folder) if earlier else None,
        pinned=project.pinned_round is not None,
        unavailable=set(items.filter(state__in=QueueItem.WAITING).exclude(pk__in=_replaceable(project))),
        reviewed=set(answered.filter(reason=Reason.REVIEW)),
        random_gold=set(answered.filter(reason=Reason.RANDOM)),
        progress=lambda step, share: progress(step, share * LEARNING_SHARE),
    )
    progress("Saving the model", LEARNING_SHARE)
    _save_model(round_, result)
    for rows in chunks(range(len(report_ids))):
        progress("Saving the labels", LEARNING_SHARE + (1 - LEARNING_SHARE) * rows[0] / len(report_ids))
        _save_predictions(round_, result, rows, report_ids)
    round_.summary = {
        "scored": len(records),
        "gold": sum(record.is_gold for record in records.values()),
        "movement": result.movement,
        "automatic": len(result.automatic),
        "sources": list(result.model.sources.items()),
        "pinned": project.pinned_round and project.pinned_round.number,
    }
    shortfall = _explain_shortfall(project) if len(result.picks) < job.params["size"] else ""
    _publish(round_, _queue_items(round_, result, report_ids), round_.get_absolute_url(), shortfall)
    _prune_predictions(project, before=round_.number - 1)


def _replaceable(project: Project) -> QuerySet[QueueItem]:
    return queue.unclaimed(project.items.filter(round__isnull=False))


def _discard_unpublished(project: Project) -> None:
    for leftover in project.rounds.filter(published_at=None):
        shutil.rmtree(leftover.model_folder, ignore_errors=True)
        leftover.delete()


def _save_model(round_: Round, result: RoundResult) -> None:
    if pinned := round_.project.pinned_round:
        round_.model_id = pinned.model_id
    else:
        round_.model_folder.parent.mkdir(exist_ok=True)
        result.model.save(round_.model_folder)
    span_model = result.model.span_model
    Training.objects.create(
        round=round_,
        report_ids=result.training_ids,
        out_of_fold=result.out_of_fold,
        suggested_terms=result.suggested_terms,
        link_ranks=link_ranks(span_model, _evaluation_gold(round_.project)) if span_model else [],
    )


def _evaluation_gold(project: Project) -> list[Record]:
    gold = project.gold.filter(report__split=TEST, report__exclusion="").select_related("report")
    return [row.report.as_record(spans=spans_from_json(row.spans)) for row in gold.order_by("pk")]


def _save_predictions(round_: Round, result: RoundResult, rows: list[int], report_ids: Sequence[int]) -> None:
    scheme, predictions = round_.scheme, result.predictions
    automatic = set(rows).intersection(result.automatic)
    Prediction.objects.bulk_create(
        Prediction(
            round_id=round_.pk,
            report_id=report_ids[row],
            states=pack_states(scheme, predictions.labels(row)),
            rule_states=pack_states(scheme, predictions.rule_labels(row)),
            probabilities=predictions.probabilities[row].astype("<f2").tobytes(),
            entities=result.entities and [entity.as_json() for entity in result.entities[row]],
            automatic=row in automatic,
        )
        for row in rows
    )


def _queue_items(round_: Round, result: RoundResult, report_ids: Sequence[int]) -> list[QueueItem]:
    items = [
        QueueItem(
            report_id=report_ids[pick.row],
            round=round_,
            reason=pick.reason,
            priority=first + rank,
            blind=pick.reason in ALWAYS_BLIND,
            doubts=list(pick.labels),
        )
        for first, picks in [(0.0, result.picks), (queue.REREAD_PRIORITY, result.reviews)]
        for rank, pick in enumerate(picks)
    ]
    doubtful = [item for item in items if item.reason in QueueItem.DOUBTFUL]
    hidden = len(doubtful) * round_.project.hidden_percent // 100
    for item in random.Random(f"{round_.number} {round_.settings['seed']}").sample(doubtful, hidden):
        item.blind = True
    return items


def _explain_shortfall(project: Project) -> str:
    held_back = project.reports.included().count() - project.reports_apart_from_evaluation().count()
    return (
        " No more could be picked: the others have gold, wait in the queue, repeat a text, or belong to "
        f"the evaluation set, its patients or its copies ({held_back:,} do)."
    )


@transaction.atomic
def _publish(round_: Round, items: list[QueueItem], url: str, shortfall: str) -> None:
    project = round_.project
    project.lock()
    queue.withdraw(_replaceable(project))
    # Readers went on while the round ran.
    read = set(project.gold.values_list("pk", flat=True))
    queued = queue.add(
        project, [it for it in items if it.reason == Reason.REVIEW or it.report_id not in read]
    )
    queue.mix_in_evaluation(project)
    round_.summary["queued"] = Counter(item.reason for item in queued)
    round_.published_at = timezone.now()
    round_.save()
    project.current_round = round_
    project.save(update_fields=["current_round"])
    jobs.finish(
        round_.job,
        f"Round {round_.number} labelled {round_.summary['scored']:,} reports. "
        f"Automatic labels: {round_.summary['automatic']:,}. Queued: {len(queued):,}.{shortfall}",
        url=url,
    )


def _prune_predictions(project: Project, before: int) -> None:
    """The evaluation set's stay for the learning curve, and the last round's for exports under way."""
    old = Prediction.objects.filter(round__project=project, round__number__lt=before)
    for chunk in chunks(list(old.exclude(report__split=TEST).values_list("pk", flat=True))):
        Prediction.objects.filter(pk__in=chunk).delete()
