import pytest

from mlcore.errors import Refusal
from mlcore.scheme import builtin_names, dump_scheme, load_scheme, parse_scheme

EXAMPLE = """
name: thorax-é
ignore_sections: []
labels:
  - key: effusion
    parent: pleura
    propagate: []
    terms: [effusion, "pleural (fluid|collection)", "*thorax"]
    except: [pericardial effusion]
    definition: "Fluid: any size.\\nSee #2."
  - key: pleura
    parent:
  - {key: lung_surgery, kind: flag, uncertain_as: absent}
  - {key: side, kind: choice, parent: lung_surgery, options: {left: [left], right: , both: [bilateral]}}
  - {key: grade, kind: choice, options: [no, 1, 007, "null"]}
"""


def with_labels(*labels):
    return "name: test\nlabels:\n" + "".join(f"  - {label}\n" for label in labels)


def test_a_label_takes_the_documented_defaults():
    scheme = parse_scheme(with_labels("key: pleural_effusion"))
    (label,) = scheme.labels

    assert (label.title, label.kind, label.propagate) == ("Pleural effusion", "finding", ("up", "down"))
    assert scheme.language == "en"
    assert scheme.ignore_sections == ("indication", "history", "comparison", "technique")


def test_options_stay_as_typed():
    assert parse_scheme(EXAMPLE).by_key["grade"].states == ("no", "1", "007", "null")


def test_the_tree_puts_a_parent_first_wherever_the_file_has_it():
    keys = [label.key for label in parse_scheme(EXAMPLE).tree]

    assert keys == ["pleura", "effusion", "lung_surgery", "side", "grade"]


@pytest.mark.parametrize("name", ["", *builtin_names()])
def test_a_scheme_written_as_yaml_reads_back_the_same(name):
    scheme = load_scheme(name) if name else parse_scheme(EXAMPLE)

    assert parse_scheme(dump_scheme(scheme)) == scheme


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_scheme(tmp_path, encoding):
    path = tmp_path / "mine.yaml"
    path.write_text(EXAMPLE, encoding=encoding, newline="\r\n")

    assert load_scheme(path) == parse_scheme(EXAMPLE)


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        (with_labels("{key: a, parent: b}", "{key: b, parent: a}"), "a -> b -> a", "cycle"),
        (with_labels("{key: c, parent: a}", "{key: a, parent: a}"), ": a -> a", "cycle"),
        (with_labels("key: a", "{key: b, parent: z}"), "label 2 (b)", "unknown parent 'z'"),
        (with_labels("key: a", "key: b", "key: a"), "(a)", "repeated"),
        (with_labels("key: a", "{key: b, parnet: a}"), "label 2 (b)", "'parnet'; write 'parent'"),
        (with_labels("key: a") + "langauge: fr", "mine.yaml:", "write 'language'"),
        (with_labels("title: A"), "label 1, field 'key'", "missing"),
        (with_labels("key: two words"), "label 1 (two words)", "no spaces"),
        (with_labels("effusion"), "label 1", "- key:"),
        (with_labels("{key: a, kind: findings}"), "field 'kind'", "'flag', 'choice' or 'number'"),
        (with_labels("{key: a, propagate: [sideways]}"), "field 'propagate'", "'up' or 'down'"),
        (with_labels("{key: a, terms: effusion}"), "field 'terms'", "list"),
        (with_labels("{key: a, kind: choice, options: [x]}"), "label 1 (a)", "two or more"),
        (with_labels("{key: a, kind: choice, options: [x, y, x]}"), "field 'options'", "repeated"),
        (with_labels("{key: a, options: [x, y]}"), "label 1 (a)", "kind: choice"),
        (with_labels("{key: a, uncertain_as: absent}"), "label 1 (a)", "kind: flag"),
        (with_labels("{key: a, kind: choice, options: [x, y]}", "{key: b, parent: a}"), "label 2", "choice"),
        (with_labels("key: a\n    terms: [x]\n    terms: [y]"), "line 5", "'terms' is repeated"),
        (with_labels("key: a\n\ttitle: A"), "line 4", "YAML"),
        ("name: test\nlabels: []", "mine.yaml:", "at least one"),
        ("", "mine.yaml", "not a scheme"),
        ("name: é".encode("cp1252"), "mine.yaml", "UTF-8"),
    ],
)
def test_a_bad_scheme_is_refused_with_the_place_and_the_cause(content, place, cause):
    with pytest.raises(Refusal) as refusal:
        parse_scheme(content, "mine.yaml")

    assert str(refusal.value).startswith("mine.yaml")
    assert place in str(refusal.value)
    assert cause in str(refusal.value)


def test_an_unknown_name_is_refused_with_the_built_in_ones():
    with pytest.raises(Refusal, match=r"'chest'.*chest-xray-en"):
        load_scheme("chest")


def test_labels_are_put_in_the_spelling_of_the_scheme():
    checked = parse_scheme(EXAMPLE).check_labels({"Effusion": " PRESENT", "lung_surgery": "Uncertain"})

    assert checked == {"effusion": "present", "lung_surgery": "absent"}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [({"mass": "present"}, "no label 'mass'. Use one of: effusion"), ({"side": "up"}, "left, right, both")],
)
def test_a_label_or_state_outside_the_scheme_is_refused(labels, expected):
    with pytest.raises(Refusal, match=expected):
        parse_scheme(EXAMPLE).check_labels(labels)


def test_a_label_without_denials_or_sites_is_written_without_those_fields():
    scheme = parse_scheme(
        "name: s\nlabels: [{key: a, denied_by: , sites: []}, {key: b, denied_by: [normal]}]"
    )
    plain, denied = scheme.model_dump(mode="json", by_alias=True)["labels"]
    assert plain.keys().isdisjoint(["denied_by", "sites", "other_sites"])
    assert denied["denied_by"] == ["normal"]
    assert parse_scheme(dump_scheme(scheme)) == scheme


def test_a_choice_cannot_be_denied():
    with pytest.raises(Refusal, match="move it to its parent"):
        parse_scheme("name: s\nlabels: [{key: a, kind: choice, options: [x, y], denied_by: [normal]}]")
