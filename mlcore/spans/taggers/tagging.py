"""From a network's answers on passages to a tagger's answers on texts."""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mlcore.learners.progress import Progress
from mlcore.spans.taggers.course import like_lengths
from mlcore.spans.taggers.interface import Tagged
from mlcore.spans.taggers.passages import Cutter, Mark, Passage

_TEXTS_AT_ONCE = 200
# A text's doubt is the mean of this many of its closest calls, so that length alone does not raise it.
_CLOSEST_CALLS = 3


class Answer(NamedTuple):
    marks: dict[Mark, float]
    # For each word, from 0 for a sure call to 1 for even odds.
    doubts: list[float]


def tag_texts(
    texts: Sequence[str],
    cutter: Cutter,
    answer: Callable[[list[Passage]], list[Answer]],
    words_per_batch: int,
    progress: Progress,
) -> list[Tagged]:
    tagged: list[Tagged] = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        chunk = texts[start : start + _TEXTS_AT_ONCE]
        cut = [cutter.cut(text) for text in chunk]
        # Templates repeat their lines, and each is read once.
        distinct = {passage.text: passage for passages in cut for passage in passages}
        answers: dict[str, Answer] = {}
        for batch in like_lengths(list(distinct.values()), words_per_batch):
            progress("Finding entities", (start + len(chunk) * len(answers) / len(distinct)) / len(texts))
            answers.update(zip((passage.text for passage in batch), answer(batch), strict=True))
        tagged += [_gathered(passages, answers) for passages in cut]
    return tagged


def _gathered(passages: list[Passage], answers: dict[str, Answer]) -> Tagged:
    spans = {one.span(mark): chance for one in passages for mark, chance in answers[one.text].marks.items()}
    closest = heapq.nlargest(
        _CLOSEST_CALLS, (doubt for one in passages for doubt in answers[one.text].doubts)
    )
    return Tagged(dict(sorted(spans.items())), sum(closest) / _CLOSEST_CALLS)
