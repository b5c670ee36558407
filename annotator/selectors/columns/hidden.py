"""As `backlog`'s functions of the same names, for the whole archive."""

import numpy as np

from annotator.models import Membership
from annotator.selectors.columns.reports import Columns
from annotator.selectors.reading import backlog
from mlcore.annotation import Mask


def veiled_reports(reports: Columns, member: Membership) -> Mask:
    return np.asarray(reports.is_held_out | reports.mask(backlog.unread(member), "report"))


def blind_reports(reports: Columns, member: Membership) -> Mask:
    return np.asarray(reports.is_held_out | reports.mask(backlog.unread(member).filter(blind=True), "report"))
