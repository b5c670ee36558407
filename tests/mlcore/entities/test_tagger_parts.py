import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.errors import Refusal
from mlcore.extract.batch_plan import BatchPlan
from mlcore.extract.bilstm.layers import plan_layers
from mlcore.extract.bilstm.vectors import read_vectors
from mlcore.extract.passages import Cutter, Mark, Passage
from mlcore.extract.transformer.grid import Grid
from mlcore.extract.transformer.training import focal_loss
from mlcore.records import Record, Span
from mlcore.scheme import parse_scheme

CUTTER = Cutter(parse_scheme("name: s\nspans: [{key: a}, {key: b}]"))
quick = settings(max_examples=60, derandomize=True, deadline=None)
stretches = st.lists(st.integers(0, 12), min_size=2, max_size=2, unique=True).map(
    lambda ends: tuple(sorted(ends))
)
marks = st.sets(st.builds(Mark, st.tuples(stretches), st.sampled_from("ab")), max_size=6)


def passage(words, marks=()):
    return Passage("x " * words, [(2 * at, 2 * at + 1) for at in range(words)], tuple(marks))


@quick
@given(
    st.text(st.sampled_from("aB1 .,:\n-•🙂\u0301ς") | st.characters()),
    st.sampled_from([1, 60]),
    st.booleans(),
)
def test_passages_hold_every_character_but_spaces_once_and_in_order(text, repeats, whole):
    passages = CUTTER.cut(text * repeats, whole)
    assert "".join(word for one in passages for word in one.spellings) == "".join((text * repeats).split())


def test_a_report_is_cut_by_section_and_line_but_not_at_a_wrapped_line_or_for_whole_documents():
    parts = [
        "HISTORY: Cough.",
        "FINDINGS: There is a small effusion in the\nleft pleural space. No mass.",
        "IMPRESSION: Effusion.",
    ]
    text = "\n".join(parts)
    assert [one.text for one in CUTTER.cut(text)] == parts
    assert [one.text for one in CUTTER.cut(text, whole=True)] == [text]


@pytest.mark.parametrize(
    ("ranges", "learnt"),
    [
        (((2, 4),), ["mm"]),
        (((4, 8),), ["nodule"]),
        (((5, 7), (8, 11)), ["nodule"]),
        (((4, 5),), []),
        (((5, 11), (13, 18)), []),
    ],
)
def test_gold_is_widened_to_whole_words_and_never_learnt_in_part(ranges, learnt):
    text = "12mm nodule.\nRight side."
    passages = CUTTER.cut_gold([Record("1", text, spans=(Span(ranges, "a"),))])
    assert [one.span(mark).words(text) for one in passages for mark in one.marks] == learnt


@quick
@given(marks)
def test_overlapping_entities_come_back_from_their_layers_of_allowed_tags(marks):
    gold, decoded = passage(12, marks), set()
    for layer in plan_layers([gold]):
        tags = layer.tags(gold)
        assert layer.allowed()[[0, *tags], [*tags, 0]].all()
        decoded.update(layer.marks(tags))
    assert decoded == marks


def test_only_types_that_overlap_get_separate_layers():
    gold = passage(5, [Mark(((0, 2),), "a"), Mark(((1, 2),), "b"), Mark(((3, 4),), "c")])
    assert len(plan_layers([gold])) == 2


@quick
@given(marks)
def test_overlapping_and_discontinuous_entities_come_back_from_the_grid(marks):
    marks = marks | {Mark(((1, 3), (6, 7)), "b")}
    gold = passage(12, marks)
    grid = Grid.fitting("ab", [gold])
    cells = np.zeros((12, grid.width, grid.channels))
    for start, end, channel in grid.cells(gold):
        cells[start, end - start - 1, channel] = 1
    assert grid.answer(cells).marks.keys() == marks


def test_a_large_gold_set_is_thinned_to_the_time_allowed_without_changing_the_share_of_entities():
    passages = [passage(10, [Mark(((0, 1),), "a")] * (at % 10 == 0)) for at in range(1000)]
    batches = BatchPlan(6, 50, least_steps=10, most_words=8100).batches(passages, np.random.default_rng(0))
    read = [one for batch in batches for one in batch]
    assert len(read) == 810
    assert {one for one in passages if one.marks} <= set(read)
    assert np.average(
        [bool(one.marks) for one in read], weights=[one.weight for one in read]
    ) == pytest.approx(0.1)


def test_focal_loss_is_cross_entropy_times_a_power_of_the_error():
    logits, truth = torch.tensor([-3.0, 0.5, 2.0, -1e4]), torch.tensor([0.0, 1.0, 0.0, 0.0])
    plain = torch.nn.functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    for focus in (0, 1, 2):
        assert torch.allclose(
            focal_loss(logits, truth, focus), plain * (logits.sigmoid() - truth).abs() ** focus
        )


@pytest.mark.parametrize(
    "content",
    [
        "2 2\nNódulo 1 2 \nat home 3 4 \n",
        "nodulo 1 2\nNODULO 5 6\nat home 3 4",
        "\ufeff\r\nnódulo\t1.0\t2e0\r\n\r\nat home\t3\t4\r\n",
    ],
)
def test_word_vectors_are_read_with_or_without_a_header(tmp_path, content):
    (path := tmp_path / "words.vec").write_bytes(content.encode())
    assert {word: list(vector) for word, vector in read_vectors(path, ()).items()} == {
        "nodulo": [1, 2],
        "at home": [3, 4],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a 1 2\nb 1\n", "line 2: 1 numbers follow the word, and 2 should"),
        (b"a 1 2\n\nb 1 2 3\n", "line 3: 3 numbers"),
        (b"a 1 2\nb 1 nan\n", "line 2: the word is followed by something other"),
        (b"3 2\na 1 2\n", "line 2: the file ends after 1 of its 3 words"),
        (b"1 2\na \x00\x00\x80?\x00\x00\x00@", "line 2"),
        (b"", "line 1: there are no vectors"),
        (None, "Cannot read the word vectors"),
    ],
)
def test_a_broken_file_of_vectors_is_refused_with_its_line(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "words.vec").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        read_vectors(tmp_path / "words.vec", ())
