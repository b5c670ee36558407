import pytest

from mlcore.errors import Refusal
from mlcore.scheme import parse_scheme

CHAIN = ", ".join(f"{{key: k{level + 1}, parent: k{level}}}" for level in range(1100))
FAULTS = {
    "NUL in the name": ('name: "a\\0"\nlabels: [{key: a}]', "field 'name': it holds a NUL"),
    "NUL in a term": ('name: a\nlabels: [{key: a, terms: ["b\\0"]}]', "field 'terms': it holds a NUL"),
    "NUL in an option": (
        'name: a\nlabels: [{key: a, kind: choice, options: [b, "c\\0"]}]',
        "field 'options': it holds a NUL",
    ),
    "twin keys": ("name: a\nlabels: [{key: mass}, {key: Mass}]", "differs from 'Mass' only in case"),
    "twin options": ("name: a\nlabels: [{key: a, kind: choice, options: [left, Left]}]", "only in case"),
    "deep YAML": ("[" * 1000, "nests too deeply"),
    "deep tree": (f"name: a\nlabels: [{{key: k0}}, {CHAIN}]", "over 50 levels deep"),
    "unquoted star": ("name: a\nlabels: [{key: a, terms: [*thorax]}]", "line 2.* in quotes"),
    "unquoted stars": ("name: a\nlabels: [{key: a, terms: [*fraktur*]}]", "line 2.* in quotes"),
    "control character": (b"name: a\x07", "character 8: U.0007 is a control character"),
    "Latin-1": (b"name: \xe9panchement", "not UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), FAULTS.values(), ids=FAULTS)
def test_a_scheme_that_cannot_be_stored_or_read_is_refused_with_its_cause(content, message):
    with pytest.raises(Refusal, match=message):
        parse_scheme(content)
