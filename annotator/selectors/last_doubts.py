"""The reports that a round was in doubt about, by its stored predictions."""

from collections.abc import Iterator

import numpy as np

from annotator.models import Round
from annotator.selectors.evaluation.label_scores import unpack_array
from annotator.storage.bulk import chunks
from mlcore import sampling
from mlcore.annotation import LabelEncoder, Mask, Predictions, Rows
from mlcore.loop import RoundSettings

SHORTLISTED, _SHORTLISTED_PER_PICK = 5000, 4
_ROWS_AT_ONCE = 20_000


def shortlist(round_: Round, settings: RoundSettings) -> list[int]:
    """For a later round with these settings to score first."""
    count = max(SHORTLISTED, _SHORTLISTED_PER_PICK * settings.size)
    return sampling.shortlist(_pieces(round_), count, np.random.default_rng([settings.seed, round_.number]))


def _pieces(round_: Round) -> Iterator[tuple[Rows, Predictions, Mask]]:
    scheme, encoder = round_.scheme, LabelEncoder(round_.scheme)
    doubted = round_.predictions.filter(automatic=False).order_by("report")
    rows = doubted.values_list("report", "states", "rule_states", "probabilities", "unfamiliar")
    for some in chunks(rows.iterator(_ROWS_AT_ONCE), _ROWS_AT_ONCE) if encoder.labels else ():
        report_ids, states, rules, packed, unfamiliar = zip(*some, strict=True)
        probabilities = np.frombuffer(b"".join(packed), "<f2").astype(np.float32).reshape(len(some), -1)
        said = Predictions(encoder, unpack_array(scheme, states), unpack_array(scheme, rules), probabilities)
        yield np.array(report_ids), said, np.array(unfamiliar, dtype=bool)
