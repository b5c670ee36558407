"""A saved model's identity. Light enough for the web process to import."""

import hashlib
from pathlib import Path

MANIFEST = "model.json"


def model_identity(folder: Path) -> str | None:
    """The same for each copy of a folder, whose manifest has every file's checksum. None: no model."""
    manifest = Path(folder, MANIFEST)
    return hashlib.sha256(manifest.read_bytes()).hexdigest()[:16] if manifest.is_file() else None
