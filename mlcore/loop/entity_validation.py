"""Entities and relations in training gold, as found by a model that did not see it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress

import numpy as np

from mlcore.annotation import Annotation
from mlcore.classify.splits import FOLDS, groups_of, usable
from mlcore.extract.model import Extraction, SpanModel, train_span_model
from mlcore.loop.settings import RoundSettings
from mlcore.progress import Progress, part_of, silent
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme

# With fewer marked reports, a fold says next to nothing.
FEWEST_MARKED = 20
# The folds of one round train on this many characters between them, which takes seconds.
_MOST_TRAINED = 300_000
# No more is checked, in reports and in characters, so that a page can count the errors at once.
_MOST_CHECKED, _MOST_CHECKED_TEXT = 250, 150_000


@dataclass(frozen=True)
class EntityFolds:
    """What a cross-validation found, and how much of one it was."""

    # By record's id.
    found: dict[str, Annotation]
    # The marked training reports; the folds that were run; the fewest reports that trained one.
    marked: int = 0
    folds: int = 0
    trained_on: int = 0


def cross_validate_entities(
    scheme: Scheme, records: Sequence[Record], seed: int = 0, progress: Progress = silent
) -> EntityFolds:
    """With the default learner, in five folds by patient. Much gold gets fewer, or one on a sample of it."""
    gold = _marked(records)
    if len(gold) < FEWEST_MARKED:
        return EntityFolds({}, len(gold))
    found: dict[str, Annotation] = {}
    sizes: list[int] = []
    left, room = _MOST_TRAINED, _MOST_CHECKED_TEXT
    for seen, unseen in _folds(gold, seed):
        if sizes and (_length(seen) > left or room <= 0 or len(found) >= _MOST_CHECKED):
            break
        progress("Cross-validating the entities", len(sizes) / FOLDS)
        seen, unseen = _within(seen, left), _within(unseen[: _MOST_CHECKED - len(found)], room)
        found |= _found(train_span_model(scheme, seen), unseen)
        left, room = left - _length(seen), room - _length(unseen)
        sizes.append(len(seen))
    return EntityFolds(found, len(gold), len(sizes), min(sizes, default=0))


def unseen_by_pinned(
    records: Sequence[Record], found: Sequence[Extraction], scheme: Scheme, trained_ids: Container[str]
) -> EntityFolds:
    """A pinned model's own answers, for the gold of patients that have not trained it."""
    gold, by_id = _marked(records), dict(zip((it.id for it in records), found, strict=True))
    patients = {it.patient for it in gold if it.id in trained_ids} - {""}
    unseen = [it for it in gold if it.id not in trained_ids and it.patient not in patients]
    checked = _within(unseen[:_MOST_CHECKED], _MOST_CHECKED_TEXT)
    return EntityFolds({it.id: by_id[it.id].as_annotation(scheme) for it in checked}, len(gold))


def marked_sites(records: Sequence[Record]) -> list[str]:
    """The sites that can be held out for their entities: each leaves marked gold to train on."""
    sites = {record.site for record in _marked(records)}
    return sorted(sites - {""}) if len(sites) > 1 else []


def held_out_entities(
    scheme: Scheme, records: Sequence[Record], settings: RoundSettings, site: str, progress: Progress = silent
) -> dict[str, Annotation]:
    """By id: the entities in the gold of `site`, by a model that saw none of its patients or texts."""
    records = list(compress(records, usable(records)))
    allowed = usable([replace(record, split=TEST) if record.site == site else record for record in records])
    others = list(compress(records, allowed))
    pool = list(dict.fromkeys(record.text for record in others if record.spans is None))
    tagger = settings.model(scheme).tagger
    model = train_span_model(scheme, others, pool, tagger, progress=part_of(progress, 0, 0.9))
    return _found(model, [record for record in records if record.site == site and record.spans is not None])


def _marked(records: Sequence[Record]) -> list[Record]:
    return [record for record in compress(records, usable(records)) if record.spans is not None]


def _folds(gold: Sequence[Record], seed: int) -> Iterator[tuple[list[Record], list[Record]]]:
    """Each part is in a random order, so that its start is a sample of it."""
    random = np.random.default_rng(seed)
    names, groups = np.unique(groups_of(gold), return_inverse=True)
    fold_of, order = random.permutation(len(names))[groups] % FOLDS, random.permutation(len(gold)).tolist()
    for fold in range(min(FOLDS, len(names)) if len(names) > 1 else 0):
        yield (
            [gold[at] for at in order if fold_of[at] != fold],
            [gold[at] for at in order if fold_of[at] == fold],
        )


def _length(records: Sequence[Record]) -> int:
    return sum(len(record.text) for record in records)


def _within(records: Sequence[Record], characters: int) -> list[Record]:
    """As many as start within that many characters."""
    starts = accumulate((len(record.text) for record in records), initial=0)
    return [record for record, start in zip(records, starts, strict=False) if start < characters]


def _found(model: SpanModel, records: Sequence[Record]) -> dict[str, Annotation]:
    found = model.annotate([record.text for record in records])
    return {record.id: it.as_annotation(model.scheme) for record, it in zip(records, found, strict=True)}
