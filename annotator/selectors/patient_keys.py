"""The keys that stand for patients, and what follows for those who have withdrawn."""

from django.conf import settings

from annotator.environment import secret
from annotator.models import Project, Release, Round
from mlcore.deidentify import Deidentifier
from mlcore.records import Record


def deidentifier() -> Deidentifier:
    # Apart from Django's secret key, which can be replaced without giving every patient a new key.
    return Deidentifier(secret(settings.HOME / "patient-key").encode())


def without_withdrawn(project: Project, records: list[Record]) -> list[Record]:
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


def withdrawal_warning(used: Release | Round) -> str:
    """What to tell whoever takes this release or this round's model. Empty: nothing."""
    if not used.withdrawals.exists():
        return ""
    if isinstance(used, Release):
        return (
            "This release holds reports of a patient who has since withdrawn. Freeze a new one. "
            "The gold file of this one is blocked."
        )
    return "This model was made with reports of a patient who has since withdrawn. Train a new one."
