"""The kinds of label. A module in this folder is all that a new kind needs."""

from importlib import import_module
from pkgutil import iter_modules


def load() -> None:
    """Import every module here. The usual kinds go first, since the scheme editor keeps this order."""
    for name in ("finding", "flag", "choice", "number", *(module.name for module in iter_modules(__path__))):
        import_module(f"{__name__}.{name}")


load()
