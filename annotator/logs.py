import logging
import traceback
from typing import Any


class PatientSafeFormatter(logging.Formatter):
    """Logs where an exception arose and its type, but not its message, which may quote a report."""

    def formatException(self, ei: Any) -> str:
        kind, _, frames = ei
        return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(frames))}{kind.__name__}"
