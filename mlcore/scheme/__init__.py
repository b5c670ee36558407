"""Label schemes: the tree, its checks and its propagation rules."""

from mlcore.scheme import kinds as kinds
from mlcore.scheme.fields import KEY_PATTERN, Keyed, Strict, check_term, key_from, literal_term
from mlcore.scheme.labels import ABSENT, KINDS, PRESENT, UNCERTAIN, UNMENTIONED, Label
from mlcore.scheme.loading import (
    BLANK,
    blank_scheme,
    build_scheme,
    builtin_names,
    dump_scheme,
    load_scheme,
    parse_scheme,
    with_codes,
)
from mlcore.scheme.propagation import contradictions, propagate, without_implied
from mlcore.scheme.scheme import Scheme, SpanType

__all__ = [
    "ABSENT",
    "BLANK",
    "KEY_PATTERN",
    "KINDS",
    "PRESENT",
    "UNCERTAIN",
    "UNMENTIONED",
    "Keyed",
    "Label",
    "Scheme",
    "SpanType",
    "Strict",
    "blank_scheme",
    "build_scheme",
    "builtin_names",
    "check_term",
    "contradictions",
    "dump_scheme",
    "key_from",
    "literal_term",
    "load_scheme",
    "parse_scheme",
    "propagate",
    "with_codes",
    "without_implied",
]
