"""Label schemes: the tree, its checks and its propagation rules."""

from mlcore.scheme import kinds
from mlcore.scheme.details import (
    AXES,
    BUILT_IN_DETAILS,
    CHANGE,
    DEGREE,
    INTERVAL,
    PRIOR_SIZE,
    SIDE,
    SIZE,
    ZONE,
    Detail,
    Value,
)
from mlcore.scheme.entities import RelationType, SpanType
from mlcore.scheme.fields import KEY_PATTERN, Keyed, Strict, check_term, key_from, literal_term, spelling
from mlcore.scheme.labels import ABSENT, KINDS, PRESENT, STRENGTH, UNCERTAIN, UNMENTIONED, YES_AND_NO, Label
from mlcore.scheme.loading import (
    BLANK,
    blank_scheme,
    build_scheme,
    builtin_names,
    dump_scheme,
    is_blank,
    load_scheme,
    parse_scheme,
    with_codes,
)
from mlcore.scheme.propagation import contradictions, propagate, without_implied
from mlcore.scheme.quantities import Quantity, convert, number_text, rounded
from mlcore.scheme.scheme import Scheme
