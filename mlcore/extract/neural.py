"""What the neural taggers share: from answers on passages to answers on texts, and their files."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from mlcore.errors import check_version
from mlcore.extract.batch_plan import like_lengths
from mlcore.extract.merging import closest_calls
from mlcore.extract.passages import Cutter, Mark, Passage
from mlcore.extract.tagger import Tagged
from mlcore.progress import Progress

_TEXTS_AT_ONCE = 200
_VERSION = 1
_DESCRIPTION, _WEIGHTS = "tagger.json", "tagger.safetensors"


class PassageTags(NamedTuple):
    marks: dict[Mark, float]
    # For each word, from 0 for a sure call to 1 for even odds.
    doubts: list[float]
    passed_over: dict[Mark, float]


def tag_texts(
    texts: Sequence[str],
    cutter: Cutter,
    answer: Callable[[list[Passage]], list[PassageTags]],
    words_per_batch: int,
    progress: Progress,
) -> list[Tagged]:
    tagged: list[Tagged] = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        chunk = texts[start : start + _TEXTS_AT_ONCE]
        cut = [cutter.cut(text) for text in chunk]
        # Templates repeat their lines, and each is read once.
        distinct = {passage.text: passage for passages in cut for passage in passages}
        answers: dict[str, PassageTags] = {}
        for batch in like_lengths(list(distinct.values()), words_per_batch):
            progress("Finding entities", (start + len(chunk) * len(answers) / len(distinct)) / len(texts))
            answers.update(zip((passage.text for passage in batch), answer(batch), strict=True))
        tagged += [_gathered(passages, answers) for passages in cut]
    return tagged


def _gathered(passages: list[Passage], answers: dict[str, PassageTags]) -> Tagged:
    spans = {one.span(mark): chance for one in passages for mark, chance in answers[one.text].marks.items()}
    doubts = (doubt for one in passages for doubt in answers[one.text].doubts)
    faint = {one.span(mark): it for one in passages for mark, it in answers[one.text].passed_over.items()}
    return Tagged(dict(sorted(spans.items())), closest_calls(doubts), faint)


def write_tagger(folder: Path, description: dict[str, Any], network: nn.Module) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _DESCRIPTION).write_text(json.dumps({"version": _VERSION} | description), encoding="utf-8")
    save_file({name: weight.contiguous() for name, weight in network.state_dict().items()}, folder / _WEIGHTS)


def read_tagger(folder: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    description = json.loads((folder / _DESCRIPTION).read_bytes())
    check_version(f"The tagger in {folder}", description.pop("version"), _VERSION)
    return description, load_file(folder / _WEIGHTS)
