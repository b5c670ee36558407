import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mlcore.annotation import NOT_ASSESSED
from mlcore.annotation.encoding import LabelEncoder
from mlcore.scheme import parse_scheme, propagate

LAYOUT = LabelEncoder(
    parse_scheme("""
name: tree
labels:
  - {key: any, kind: flag}
  - {key: lung, parent: any}
  - {key: nodule, parent: lung}
  - {key: scar, parent: lung, kind: flag, propagate: [up]}
  - {key: side, kind: choice, parent: lung, options: [left, right, both]}
""")
)
ANSWERS = st.fixed_dictionaries({label.key: st.sampled_from(label.states) for label in LAYOUT.labels})


def as_states(labels):
    return np.array([LAYOUT.encode(labels)], dtype=np.int16)


@given(ANSWERS, st.sets(st.sampled_from(list(LAYOUT.place))))
def test_labels_come_back_from_their_array_with_the_unassessed_left_out(answers, unassessed):
    labels = {key: state for key, state in answers.items() if key not in unassessed}
    assert LAYOUT.decode(as_states(labels)[0]) == labels


@given(ANSWERS)
def test_a_predicted_option_is_kept_only_under_a_present_parent_and_never_raises_it(answers):
    states = as_states(answers)
    labels = LAYOUT.decode(LAYOUT.propagated(states, np.full_like(states, NOT_ASSESSED))[0])
    option = answers.pop("side")

    assert labels.pop("side", None) == (option if labels["lung"] == "present" else None)
    assert labels == propagate(LAYOUT.scheme, answers)


@given(ANSWERS, ANSWERS)
def test_only_a_findings_absent_and_unmentioned_count_as_alike(first, second):
    expected = [
        first[key] != second[key] and {first[key], second[key]} != {"absent", "unmentioned"}
        for key in LAYOUT.place
    ]
    assert LAYOUT.differ(as_states(first), as_states(second))[0].tolist() == expected
