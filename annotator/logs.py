import logging
import traceback
from typing import Any

ABOUT_CODE_ALONE = (ImportError, AttributeError, NameError)


class PatientSafeFormatter(logging.Formatter):
    """Logs where an exception arose and its type, but not its message, which may quote a report."""

    def formatException(self, ei: Any) -> str:
        kind, error, frames = ei
        name = f"{kind.__name__}: {error}" if isinstance(error, ABOUT_CODE_ALONE) else kind.__name__
        return f"Traceback (most recent call last):\n{''.join(traceback.format_tb(frames))}{name}"
