"""What follows from earlier withdrawals."""

from annotator.models import Project, Release, Round
from annotator.selectors.privacy.pseudonyms import deidentifier
from mlcore.records import Record


def leave_out(project: Project, records: list[Record]) -> list[Record]:
    """Drop the records of withdrawn patients, whether their ids are keyed or not."""
    keys = {key for keys in project.withdrawals.values_list("keys", flat=True) for key in keys}
    if not keys:
        return records
    hide = deidentifier()
    return [
        record
        for record in records
        if hide.patient_key(record.patient) not in keys and hide.report_key(record.id) not in keys
    ]


def warning(used: Release | Round) -> str:
    """What to tell whoever takes this release or this round's model. Empty: nothing."""
    if not used.withdrawals.exists():
        return ""
    if isinstance(used, Release):
        return (
            "This release holds reports of a patient who has since withdrawn. Freeze a new one. "
            "The gold file of this one is blocked."
        )
    return "This model was made with reports of a patient who has since withdrawn. Train a new one."
