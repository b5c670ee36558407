"""The kinds of label. A module in this folder is all that a new kind needs."""

from importlib import import_module
from pkgutil import iter_modules

# These first, since the scheme editor lists the kinds in the order of their definition.
for _name in ("finding", "flag", "choice", *(module.name for module in iter_modules(__path__))):
    import_module(f"{__name__}.{_name}")
