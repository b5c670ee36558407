from django.conf import settings

from annotator.home import secret
from mlcore.deidentify import Deidentifier


def deidentifier() -> Deidentifier:
    # Apart from Django's secret key, which can be replaced without giving every patient a new key.
    return Deidentifier(secret(settings.HOME / "patient-key").encode())
