"""Tells this installation of the engine from any other, for whoever keeps what it has worked out."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import mlcore


@cache
def engine_digest() -> str:
    """Changes with the engine's code and word lists, with Python, and with any library's version."""
    root = Path(mlcore.__file__).parent
    libraries = {it.name for folder in filter(None, sys.path) for it in Path(folder).glob("*.dist-info")}
    digest = hashlib.blake2b(repr([sys.version, sorted(libraries)]).encode(), digest_size=16)
    for path in sorted(root.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()
