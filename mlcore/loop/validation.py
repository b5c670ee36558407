"""How well a model carries over to a site that it has not seen. Uses training gold only."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from mlcore.classify.corpus import Corpus, read_corpus
from mlcore.classify.splits import usable
from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from mlcore.progress import Progress, part_of, silent
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme
from mlcore.voters.training import Trainer, gold_dataset

# Gold id -> labels.
Answers = dict[str, dict[str, str]]


def held_out_site(
    scheme: Scheme, records: Sequence[Record], settings: RoundSettings, site: str, progress: Progress = silent
) -> Answers:
    """Labels for the training gold of `site`, from a model that saw none of its patients or texts."""
    return _hold_out(scheme, records, settings, [site], progress)[site]


def leave_one_site_out(
    scheme: Scheme, records: Sequence[Record], settings: RoundSettings, progress: Progress = silent
) -> dict[str, Answers]:
    """`held_out_site` for each site that has training gold."""
    return _hold_out(scheme, records, settings, None, progress)


def labelled_sites(records: Sequence[Record]) -> list[str]:
    """The sites that can be held out for their labels: each leaves gold to train on."""
    sites = {record.site for record in compress(records, usable(records)) if record.labels}
    return sorted(sites - {""}) if len(sites) > 1 else []


def _hold_out(
    scheme: Scheme,
    records: Sequence[Record],
    settings: RoundSettings,
    sites: list[str] | None,
    progress: Progress,
) -> dict[str, Answers]:
    if not scheme.classified.labels:
        raise Refusal(
            "This scores report labels, and the scheme has none. For entities, use held_out_entities."
        )
    records = list(compress(records, usable(records)))
    if not (named := labelled_sites(records)):
        raise Refusal(
            "Holding a site out needs training gold from two sites or more. Read more reports first."
        )
    for site in sites or ():
        if site not in named:
            raise Refusal(f"The site '{site}' has no training gold. Use one of: {', '.join(named)}.")
    sites = sites or named
    corpus = read_corpus(scheme, [record.text for record in records], part_of(progress, 0, 0.1))
    step = 0.9 / len(sites)
    return {
        site: _answers(
            corpus, records, settings, site, part_of(progress, 0.1 + at * step, 0.1 + (at + 1) * step)
        )
        for at, site in enumerate(sites)
    }


def _answers(
    corpus: Corpus, records: Sequence[Record], settings: RoundSettings, site: str, progress: Progress
) -> Answers:
    allowed = usable([replace(record, split=TEST) if record.site == site else record for record in records])
    # A learner of its own: one that had adapted for another site would know this one's wording.
    trainer = Trainer(corpus.scheme, settings.model(corpus.scheme))
    model = trainer.train_labels(gold_dataset(corpus, records, allowed), allowed, progress).model
    rows = np.flatnonzero([record.site == site and bool(record.labels) for record in records])
    predictions = model.score(corpus, rows)
    return {records[row].id: predictions.labels(at) for at, row in enumerate(rows.tolist())}
