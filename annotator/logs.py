import logging
import traceback
from typing import Any

ABOUT_CODE_ALONE = (ImportError, AttributeError, NameError)
# Their messages name jobs, routes and servers. Any other library may quote the file that it is reading.
QUOTING_NO_REPORT = {"annotator", "axes", "celery", "django", "kombu", "waitress"}


class PatientSafeFormatter(logging.Formatter):
    """Logs where an exception or a library's warning arose, but not its message, which may quote a report."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        if str(record.name).partition(".")[0] not in QUOTING_NO_REPORT:
            record.message = f"A message from {record.pathname}:{record.lineno} is withheld"
        return super().formatMessage(record)

    def formatException(self, ei: Any) -> str:
        kind, error, frames = ei
        name = f"{kind.__name__}: {error}" if isinstance(error, ABOUT_CODE_ALONE) else kind.__name__
        return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(frames))}{name}"
