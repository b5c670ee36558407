import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.errors import Refusal
from mlcore.rules import RuleLabeler
from mlcore.scheme import parse_scheme
from mlcore.text import language_codes

SCHEME = parse_scheme("""
name: example
ignore_sentences: [hip]
keep_sentences: [lobectomy]
labels:
  - {key: pleural}
  - {key: effusion, parent: pleural, terms: [effusion]}
  - {key: surgery, kind: flag, terms: [lobectomy, surgery]}
  - {key: tube, kind: flag, uncertain_as: absent, terms: [tube]}
  - key: side
    kind: choice
    parent: surgery
    options: {left: [left], right: [right], both: [bilateral]}
    fallback: [cancer]
  - {key: size, kind: choice, parent: effusion, options: {small: [small], large: [large]}}
  - {key: view, kind: choice, options: {supine: [supine], erect: [erect]}}
""")
LABELER = RuleLabeler(SCHEME)


def test_a_mention_reports_its_cue_side_and_sentence():
    text = "Heart normal. No left effusion."
    (mention,) = LABELER.label(text).mentions
    assert [text[slice(*where)] for where in (mention.range, mention.cue, mention.sentence)] == [
        "effusion",
        "No",
        "No left effusion.",
    ]
    assert (mention.state, mention.side, mention.historical) == ("absent", "left", False)


@pytest.mark.parametrize("text", ["History of lobectomy.", "Status post lobectomy.", "Lobectomy in 2009."])
def test_a_past_event_is_historical_and_still_counts(text):
    result = LABELER.label(text)
    assert result.mentions[0].historical
    assert result.labels["surgery"] == "present"


def test_labels_are_propagated_and_flags_take_a_hedge_as_the_scheme_says():
    labels = LABELER.label("Possible effusion. Possible tube. Possible lobectomy.").labels
    assert labels == {"pleural": "uncertain", "effusion": "uncertain", "surgery": "present", "tube": "absent"}


def test_evidence_leaves_out_relatives_hypotheticals_and_ignored_sections():
    text = "HISTORY: Effusion.\nFINDINGS: Her mother had an effusion. Return if effusion develops."
    assert LABELER.label(text).evidence == {}


def test_the_learners_get_only_the_sentences_that_count():
    text = "INDICATION: Cough.\nFINDINGS: Hip surgery. Lobectomy and hip pain. Clear."
    result = LABELER.label(text)
    assert [text[start:end] for start, end in result.sentences] == ["Lobectomy and hip pain.", "Clear."]
    assert [text[start:end] for start, end in result.evidence["surgery"]] == ["Lobectomy"]


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Left lobectomy.", "left"),
        ("Right effusion and left lobectomy.", "left"),
        ("Lobectomy on the left and right effusion.", "left"),
        ("Left and right lobectomy.", "both"),
        ("Left lobectomy. Later, right lobectomy.", "both"),
        ("Left lobectomy. No surgery on the right.", "left"),
        ("Left lobectomy. Signs of surgery, right lung clear.", "left"),
        ("Left lobectomy. Contralateral surgery.", "both"),
        ("RIGHT LUNG\nClear. Lobectomy.\n\nHeart normal.", "right"),
        ("Cancer on the right. Treated by lobectomy.", "right"),
        ("Left effusion. Lobectomy.", None),
        ("Left effusion\nLobectomy", None),
        ("No left lobectomy.", None),
    ],
)
def test_a_choice_takes_the_option_that_goes_with_its_parent(text, side):
    assert LABELER.label(text).labels.get("side") == side


def test_choices_need_be_neither_sides_nor_children():
    labels = LABELER.label("Erect, not supine. Small tube and large effusion.").labels
    assert (labels["size"], labels["view"]) == ("large", "erect")


@pytest.mark.parametrize("text", ["", " \n ", "...", ":", "?"])
def test_an_empty_report_gets_the_defaults(text):
    assert LABELER.label(text).labels == SCHEME.defaults()


@pytest.mark.parametrize(
    "unit",
    [
        "no left effusion, ",
        "left lobectomy ",
        "Left lobectomy. ",
        "a",
        ". ",
        "\n",
        "x\n",
        "a.",
        "a: ",
        "(",
        "[ ] no ",
    ],
)
def test_a_report_of_100_000_characters_is_read_to_its_end(unit):
    text = unit * (100_000 // len(unit)) + "\n\nFINDINGS: Tube in place."
    assert LABELER.label(text).labels["tube"] == "present"


def test_state_at_reads_any_range_and_refuses_one_outside_the_text():
    text = "HISTORY: fever.\nFINDINGS: No free air."
    assert LABELER.state_at(text, (29, 37)).state == "absent"
    assert LABELER.state_at(text, (9, 14)).state == "unmentioned"
    with pytest.raises(Refusal, match="not inside the text"):
        LABELER.state_at(text, (30, 99))


SITED = RuleLabeler(
    parse_scheme("""
name: sited
labels:
  - {key: lesion, sites: [lung], other_sites: [liver]}
  - {key: nodule, parent: lesion, terms: [nodule]}
  - {key: cyst, terms: [cyst]}
  - {key: big_heart, terms: [heart ... big], denied_by: [heart ... normal], except: [heart rate ... normal]}
""")
)


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("The heart is normal.", "absent"),
        ("The heart is not normal.", "unmentioned"),
        ("If the heart is normal, discharge.", "unmentioned"),
        ("The heart rate is normal.", "unmentioned"),
        ("The heart was normal. The heart is now big.", "present"),
    ],
)
def test_a_wording_that_denies_a_label_counts_where_it_is_affirmed(text, state):
    assert SITED.label(text).labels["big_heart"] == state


def test_a_denying_wording_is_its_labels_evidence():
    assert SITED.label("The heart is normal.").evidence == {"big_heart": [(4, 19)]}


def test_other_sites_hold_for_a_label_and_those_under_it_alone():
    labels = SITED.label("Nodule in the liver. Cyst in the liver.").labels
    assert (labels["nodule"], labels["cyst"]) == ("unmentioned", "present")
    assert SITED.label("Nodules in the liver and the lungs.").labels["nodule"] == "present"


def test_the_words_of_a_narrowed_denial_are_absent_though_their_label_is_not():
    assert SITED.label("No new nodules.").labels["nodule"] == "unmentioned"
    assert SITED.state_at("No new nodules.", (3, 14)).state == "absent"


def test_changing_a_result_does_not_change_the_next():
    LABELER.label("Effusion.").labels.clear()
    assert LABELER.label("Effusion.").labels["effusion"] == "present"


def test_threads_that_share_a_labeler_get_the_answers_of_one_alone():
    texts = [f"No tube {n}. {side} lobectomy {n}x." for n in range(300) for side in ("Left", "Right")]
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(RuleLabeler(SCHEME).label, texts))
    assert shared == [LABELER.label(text) for text in texts]


PIECES = [
    *".,:;?()-\n\r ß🫁İ’\u0301\u00a0",
    "Effusion",
    " effusion ",
    " no ",
    " pas ",
    " left ",
    "FINDINGS:",
    "1.",
    "[x]",
    "[ ]",
    "☐",
    " yes",
    " - ",
    "   ",
    "-ve",
    "Ø",
    "....",
    "/ Small",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(language_codes()))
def test_offsets_point_into_the_text_as_given(labeler_for, text, code):
    labeler = labeler_for("effusion", language=code)
    result = labeler.label(text)
    edges = [edge for sentence in result.sentences for edge in sentence]
    assert edges == sorted(edges)
    for mention in result.mentions:
        assert text[slice(*mention.range)].lower().startswith("effusion")
        assert mention.sentence in result.sentences
        for start, end in filter(None, (mention.range, mention.cue)):
            assert mention.sentence[0] <= start < end <= mention.sentence[1]
    for start in range(len(text)):
        assert labeler.state_at(text, (start, start + 1)).range == (start, start + 1)


def test_the_rules_load_no_learning_library():
    check = "import sys, mlcore.rules; sys.exit(bool({'torch', 'sklearn', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
