"""How many reports each export of the whole archive holds. They must agree with `exports.held_by`."""

import numpy as np

from annotator.selectors.columns.reports import Columns
from annotator.selectors.reading import backlog


def held_by(what: str, reports: Columns) -> int:
    if what == "gold":
        return int(np.count_nonzero(reports.has_gold))
    if what == "queue":
        return int(np.count_nonzero(reports.mask(backlog.waiting(reports.project), "report")))
    if what == "auto":
        return int(np.count_nonzero(reports.is_automatic))
    return len(reports)
