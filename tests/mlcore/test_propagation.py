import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, build_scheme, parse_scheme, propagate
from mlcore.scheme.propagation import contradictions, without_implied

quick = settings(derandomize=True, deadline=None, max_examples=150)

CHEST = parse_scheme("""
    name: chest
    labels:
      - {key: lung}
      - {key: diffuse, parent: lung}
      - {key: edema, parent: diffuse}
      - {key: focal, parent: lung}
      - {key: surgery, kind: flag}
      - {key: clips, parent: surgery, propagate: [up]}
      - {key: side, kind: choice, parent: surgery, options: [left, right]}
""")


@st.composite
def readings(draw, kinds=("finding", "finding", "flag", "choice")):
    """A random scheme, and labels stated in it."""
    labels = []
    for number in range(draw(st.integers(2, 6))):
        parents = [label["key"] for label in labels if label["kind"] != "choice"]
        label = {
            "key": f"k{number}",
            "kind": draw(st.sampled_from(kinds)),
            "parent": draw(st.sampled_from([*reversed(parents), None])),
            "propagate": draw(st.sampled_from([["up", "down"], ["up", "down"], ["up"], ["down"], []])),
        }
        if label["kind"] == "choice":
            label["options"] = ["left", "right"]
        if label["kind"] == "flag":
            label["uncertain_as"] = draw(st.sampled_from([PRESENT, ABSENT]))
        labels.append(label)
    scheme = build_scheme({"name": "random", "labels": draw(st.permutations(labels))})
    states = {label.key: draw(st.sampled_from([None, *label.states])) for label in scheme.labels}
    return scheme, {key: state for key, state in states.items() if state}


def linked_ancestors(scheme, key, direction):
    label = scheme.by_key[key]
    while label.parent and direction in label.propagate:
        label = scheme.by_key[label.parent]
        yield label.key


def by_the_rules(scheme, stated):
    """The three rules for findings, one after the other."""
    labels = dict(stated)
    for state in (UNCERTAIN, PRESENT):
        for key in (key for key in stated if stated[key] == state):
            for above in linked_ancestors(scheme, key, "up"):
                if labels.get(above) != PRESENT:
                    labels[above] = state
    for key in scheme.by_key:
        denied = any(stated.get(above) == ABSENT for above in linked_ancestors(scheme, key, "down"))
        if denied and labels.get(key) not in (PRESENT, UNCERTAIN):
            labels[key] = ABSENT
    return labels


@pytest.mark.parametrize(
    ("stated", "implied"),
    [
        ({}, {}),
        ({"lung": ABSENT, "diffuse": PRESENT}, {"lung": PRESENT, "focal": ABSENT, "edema": ABSENT}),
        ({"edema": UNCERTAIN, "focal": PRESENT}, {"diffuse": UNCERTAIN, "lung": PRESENT}),
        ({"edema": ABSENT, "lung": UNMENTIONED}, {}),
        ({"clips": UNCERTAIN}, {"surgery": PRESENT}),
        ({"surgery": ABSENT}, {}),
        ({"surgery": ABSENT, "side": "left"}, {"surgery": PRESENT}),
    ],
)
def test_stated_labels_imply_others(stated, implied):
    assert propagate(CHEST, stated) == stated | implied


@quick
@given(readings(kinds=["finding"]))
def test_findings_follow_the_three_rules(reading):
    assert propagate(*reading) == by_the_rules(*reading)


@quick
@given(readings())
def test_propagating_twice_changes_nothing(reading):
    scheme, stated = reading
    once = propagate(scheme, stated)

    assert propagate(scheme, once) == once


@quick
@given(readings())
def test_each_result_is_a_state_of_its_label_and_a_stated_present_stays(reading):
    scheme, stated = reading
    before = dict(stated)

    labels = propagate(scheme, stated)

    assert stated == before
    assert all(state in scheme.by_key[key].states for key, state in labels.items())
    assert all(labels[key] == PRESENT for key in stated if stated[key] == PRESENT)


@quick
@given(readings())
def test_a_present_label_has_present_ancestors_and_a_choice_a_present_parent(reading):
    scheme, stated = reading
    labels = propagate(scheme, stated)

    for key, state in labels.items():
        label = scheme.by_key[key]
        if state == PRESENT:
            assert all(labels[above] == PRESENT for above in linked_ancestors(scheme, key, "up"))
        if label.kind == "choice" and label.parent:
            assert labels[label.parent] == PRESENT


def test_implied_labels_go_back_to_their_defaults_unless_kept():
    labels = propagate(CHEST, {"edema": PRESENT})

    assert without_implied(CHEST, labels) == {"lung": UNMENTIONED, "diffuse": UNMENTIONED, "edema": PRESENT}
    assert without_implied(CHEST, labels, keep={"lung"})["lung"] == PRESENT


@quick
@given(readings())
def test_leaving_out_implied_labels_loses_nothing(reading):
    scheme, stated = reading
    labels = propagate(scheme, stated)

    assert propagate(scheme, without_implied(scheme, labels)) == labels


@quick
@given(readings())
def test_a_contradiction_is_a_finding_stated_absent_that_propagation_overrules(reading):
    scheme, stated = reading
    labels = propagate(scheme, stated)
    findings = [label.key for label in scheme.labels if label.kind == "finding"]

    found = list(contradictions(scheme, stated))

    overruled = {key for key in findings if stated.get(key) == ABSENT and labels[key] != ABSENT}
    assert {above.key for above, _ in found} == overruled
    assert all(above.key in linked_ancestors(scheme, below.key, "up") for above, below in found)
