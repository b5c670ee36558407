"""Keeps the evaluation set away from everything that learns or samples."""

from collections.abc import Sequence

import numpy as np

from mlcore.learners.layout import Mask
from mlcore.records import TEST, Record


def usable(records: Sequence[Record]) -> Mask:
    """Which records are neither evaluation reports, nor of their patients, nor of the same text."""
    evaluation = [record for record in records if record.split == TEST]
    texts = {record.text for record in evaluation}
    patients = {record.patient for record in evaluation} - {""}
    return np.array(
        [record.text not in texts and record.patient not in patients for record in records], dtype=bool
    )
