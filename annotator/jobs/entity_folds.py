"""The part of a round that cross-validates its entities and relations."""

from collections.abc import Mapping

from annotator.models import Round, Training
from annotator.selectors.scheme import terminologies
from mlcore.extract import baseline_markings
from mlcore.loop import RoundResult, cross_validate_entities, unseen_by_pinned
from mlcore.progress import Progress
from mlcore.records import Record


def store(round_: Round, records: Mapping[int, Record], result: RoundResult, progress: Progress) -> None:
    """`records` are the first of those that the round polled, by primary key."""
    if (found := result.poll.model.found) is None:
        return
    scheme, sample = terminologies.with_paths(round_.project, round_.scheme), list(records.values())
    if round_.project.pinned_round:
        folds = unseen_by_pinned(sample, found[: len(sample)], scheme, set(result.training_ids))
    else:
        folds = cross_validate_entities(scheme, sample, round_.settings["seed"], progress)
    checked = {pk: folds.found[it.id] for pk, it in records.items() if it.id in folds.found}
    ruled = baseline_markings(scheme, [records[pk].text for pk in checked], list(checked.values()))
    # The rules' answers are kept too, since a page has no time to read a terminology.
    marks = {
        pk: [said.as_json(), rules.as_json()]
        for (pk, said), rules in zip(checked.items(), ruled, strict=False)
    }
    Training.objects.filter(round=round_).update(out_of_fold_marks=marks)
    round_.summary["entity_folds"] = {
        "marked": folds.marked,
        "folds": folds.folds,
        "trained_on": folds.trained_on,
    }
