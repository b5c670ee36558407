"""A round on the worker. Model and predictions are published together, or not at all.

Over a large archive the queue goes ahead of them, as soon as its own reports have their predictions.
"""

import random
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotator.jobs import entity_folds
from annotator.jobs.kept_corpus import KeptCorpus
from annotator.jobs.round_shards import SharedScoring
from annotator.models import Job, Project, QueueItem, Reason, Round, Training
from annotator.selectors import labellers, patient_keys, round_sample
from annotator.selectors.round_sample import Unread, replaceable, staying
from annotator.selectors.scheme import terminologies
from annotator.services.archive import columns
from annotator.services.background import jobs
from annotator.services.labellers import asking
from annotator.services.learning import new_reports, predictions, rounds
from annotator.services.reading import queue
from annotator.storage.bulk import chunks
from mlcore.annotation import RULES
from mlcore.errors import Refusal
from mlcore.evaluation import link_ranks
from mlcore.loop import RoundResult, RoundSettings, run_round, with_unseen
from mlcore.progress import Progress, part_of
from mlcore.records import TEST, Record
from mlcore.sampling import BLIND_REASONS, Pick
from mlcore.voters import load_model

# Of the progress bar. With an archive larger than the sample, most of the time goes to scoring.
LEARNING_SHARE, LEARNING_SHARE_OF_A_SAMPLE = 0.85, 0.3
ASKING_SHARE = 0.8
QUEUED_EARLY = "Readers have the new batch. Scoring the rest of the archive"


def perform(job: Job) -> None:
    project, options = job.project, dict(job.params)
    if number := options.pop(rounds.PIN, None):
        # In memory alone, until the round is published.
        project.pinned_round = project.rounds.get(number=number)
        if warning := patient_keys.withdrawal_warning(project.pinned_round):
            raise Refusal(warning)
    most_asked, _ = options.pop(rounds.LLM, 0), options.pop(asking.HOST, None)
    settings, pinned = RoundSettings(**options), project.pinned_round and project.pinned_round.number
    progress: Progress = partial(jobs.report_progress, job)
    asked = ""
    if most_asked:
        asked = _ask(job, most_asked, part_of(progress, 0, ASKING_SHARE))
        progress = part_of(progress, ASKING_SHARE, 1)
    progress("Loading the reports", 0)
    _clear_unfinished(job)
    archive, unread = sorted(project.reports.included().values_list("pk", flat=True)), Unread(project)
    round_ = project.rounds.create(
        job=job,
        number=(project.rounds.aggregate(last=Max("number"))["last"] or 0) + 1,
        version=project.version,
        settings=options,
        summary=labellers.for_summary(project)
        | new_reports.for_summary(project, archive)
        | ({"asked": asked} if asked else {}),
    )
    records = round_sample.draw(project, archive, unread, settings)
    report_ids, rest = list(records), [pk for pk in archive if pk not in records]
    corpora = KeptCorpus(project.pk, terminologies.with_paths(project, round_.scheme))
    scoring = SharedScoring(round_, rest, corpora)
    learned = LEARNING_SHARE_OF_A_SAMPLE if rest else LEARNING_SHARE
    voted = round_sample.voted_among(rest, round_, records)
    result = _learn(round_, records, voted, corpora, unread, part_of(progress, 0, learned))
    if further := result.poll.others.keys() - {RULES}:
        round_.summary |= {"voters": sorted(further), "muted": result.muted}
    progress("Saving the model", learned)
    _save_model(round_, result)
    picks = {report_ids[pick.row]: pick for pick in result.picks}
    stored = learned + (1 - learned) * len(records) / max(len(archive), 1)
    _save_predictions(round_, result, report_ids, part_of(progress, learned, stored))
    picked = stored + (1 - stored) * scoring.searched_share
    picks = scoring.pick(records, picks, part_of(progress, stored, picked))
    for doubtful in chunks(pk for pk, pick in picks.items() if pick.reason not in BLIND_REASONS):
        round_.predictions.filter(report__in=doubtful).update(automatic=False)
    items = _queue_items(round_, picks, {report_ids[pick.row]: pick for pick in result.reviews})
    if scoring.goes_on:
        _publish_queue(round_, items)
        progress(QUEUED_EARLY, picked)
    entity_folds.store(round_, records, result, part_of(progress, picked, picked))
    # First, so that the new predictions take the room of the old.
    predictions.prune(project)
    scoring.finish(partial(part_of(progress, picked, 1), QUEUED_EARLY))
    round_.summary |= {
        "scored": round_.predictions.count(),
        "gold": sum(record.is_gold for record in records.values()),
        "movement": result.movement,
        "labels": {key: with_unseen(it, len(rest)) for key, it in result.label_figures.items()},
        "automatic": round_.predictions.filter(automatic=True).count(),
        "sources": list(result.model.sources.items()),
        "pinned": pinned,
    }
    if round_.scheme.spans:
        sure = round_.predictions.filter(automatic=True, sure_of_entities=True)
        round_.summary["automatic_entities"] = sure.count()
    shortfall = _explain_shortfall(project) if len(picks) < settings.size else ""
    columns.prepare(round_)
    with transaction.atomic():
        if not scoring.goes_on:
            _publish_queue(round_, items)
        _publish(round_, f"{shortfall}\n{asked}".rstrip())


def _ask(job: Job, most: int, progress: Progress) -> str:
    asked = asking.ask_for_round(job, most, progress)
    return (
        str(asked)
        if asked.reports
        else "The language model was not asked: it has had every report that is of use."
    )


def _learn(
    round_: Round,
    records: dict[int, Record],
    voted: dict[int, Record],
    corpora: KeptCorpus,
    unread: Unread,
    progress: Progress,
) -> RoundResult:
    """The `voted` come last in its result, and are scored with the shards."""
    project = round_.project
    earlier = project.pinned_round or project.current_round
    # It could keep some labels from the new model, and so carry the patient on unmarked.
    if earlier and earlier.withdrawals.exists():
        earlier = None
    answered = project.items.filter(state__in=QueueItem.ANSWERED).values_list(
        "report__external_id", flat=True
    )
    scheme = terminologies.with_paths(project, round_.scheme)
    settings, everyone = RoundSettings(**round_.settings), records | voted
    corpus = corpora.of(everyone, part_of(progress, 0, 0.2))
    return run_round(
        scheme,
        list(everyone.values()),
        settings,
        previous=load_model(earlier.model_folder) if earlier else None,
        pinned=project.pinned_round is not None,
        unavailable={
            *staying(project).values_list("report__external_id", flat=True),
            # The report in the queue that has the same text may be outside the sample.
            *(
                record.id
                for record in records.values()
                if unread.holds(record) and not unread.may_be_picked(record)
            ),
        },
        reviewed=set(answered.filter(reason=Reason.REVIEW)),
        random_gold=set(answered.filter(reason=Reason.RANDOM)),
        progress=progress,
        corpus=corpus,
        voters=labellers.voters(round_, scheme),
        only_to_learn={record.id for record in voted.values()},
    )


def _clear_unfinished(job: Job) -> None:
    rounds.clear_unfinished(job.project)
    if leftover := job.project.rounds.filter(job=job).first():
        _record_first_try(leftover)


@transaction.atomic
def _record_first_try(leftover: Round) -> None:
    """A job that is tried again makes a new round, and each round has a job of its own."""
    job = leftover.job
    leftover.job = job.project.jobs.create(
        kind=job.kind,
        params=job.params,
        author=job.author,
        state=Job.State.FAILED,
        message="It was stopped after it had queued its reports, and was tried again.",
        finished_at=timezone.now(),
    )
    leftover.save(update_fields=["job"])
    job.project.jobs.filter(pk=leftover.job_id).update(created_at=job.created_at - timedelta(seconds=1))


def _save_model(round_: Round, result: RoundResult) -> None:
    if pinned := round_.project.pinned_round:
        # Stored only on publishing, since the folder of an unpublished round is discarded.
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
    return [row.report.as_record().with_annotation(row.annotation) for row in gold.order_by("pk")]


def _save_predictions(round_: Round, result: RoundResult, report_ids: list[int], progress: Progress) -> None:
    rows = predictions.as_rows(round_, report_ids, result.poll, set(result.agreed))
    stored = 0
    for chunk in chunks(rows):
        progress("Saving the labels", stored / len(report_ids))
        with transaction.atomic():
            predictions.store(chunk)
        stored += len(chunk)


def _queue_items(round_: Round, picks: Mapping[int, Pick], reviews: Mapping[int, Pick]) -> list[QueueItem]:
    """Both are by report, most urgent first."""
    items = [
        QueueItem(
            report_id=report_id,
            round=round_,
            reason=pick.reason,
            priority=first + rank,
            blind=pick.reason in BLIND_REASONS,
            doubts=list(pick.labels),
        )
        for first, chosen in [(0.0, picks), (queue.REREAD_PRIORITY, reviews)]
        for rank, (report_id, pick) in enumerate(chosen.items())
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
def _publish_queue(round_: Round, items: list[QueueItem]) -> None:
    project = round_.project
    project.lock()
    jobs.check_running(round_.job)
    queue.withdraw(replaceable(project))
    # Readers went on while the round ran.
    read = set(project.gold.values_list("pk", flat=True))
    queued = queue.add(
        project, [it for it in items if it.reason == Reason.REVIEW or it.report_id not in read]
    )
    queue.mix_in_evaluation(project)
    round_.summary["queued"] = Counter(item.reason for item in queued)


def _publish(round_: Round, remarks: str) -> None:
    project = round_.project
    project.lock()
    round_.published_at = timezone.now()
    round_.save()
    project.current_round = round_
    if number := round_.job.params.get(rounds.PIN):
        project.pinned_round = project.rounds.get(number=number)
    project.save(update_fields=["current_round", "pinned_round"])
    new_reports.follow(round_)
    queued = sum(round_.summary["queued"].values())
    jobs.finish(
        round_.job,
        f"Round {round_.number} labelled {round_.summary['scored']:,} reports. "
        f"Automatic labels: {round_.summary['automatic']:,}. Queued: {queued:,}.{remarks}",
    )
