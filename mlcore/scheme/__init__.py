"""Label schemes: the tree, its checks and its propagation rules."""

from mlcore.scheme import kinds as kinds
from mlcore.scheme.labels import ABSENT, KINDS, PRESENT, UNCERTAIN, UNMENTIONED, Label
from mlcore.scheme.loading import build_scheme, builtin_names, dump_scheme, load_scheme, parse_scheme
from mlcore.scheme.propagation import propagate
from mlcore.scheme.scheme import Scheme
from mlcore.scheme.span_types import SpanType

__all__ = [
    "ABSENT",
    "KINDS",
    "PRESENT",
    "UNCERTAIN",
    "UNMENTIONED",
    "Label",
    "Scheme",
    "SpanType",
    "build_scheme",
    "builtin_names",
    "dump_scheme",
    "load_scheme",
    "parse_scheme",
    "propagate",
]
