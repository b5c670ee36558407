"""Whether the answers that a file gives as gold say that a machine made them."""

import re
from collections.abc import Sequence
from typing import Any

from mlcore.errors import Refusal
from mlcore.formats.columns import fold
from mlcore.formats.source import Source
from mlcore.formats.table import Cells

_AUTHOR_KEYS = {
    *("source", "sources", "labelsource", "spanssource"),
    *("labelledby", "labeledby", "labeller", "labeler", "annotator"),
    *("annotatedby", "generatedby", "model", "labelmodel"),
}
_MACHINE = re.compile(
    r"(?<![a-z])(?:llms?|ai|ml|nlp|auto(?:matic|mated|matically)?|machine|models?|rules?|regex|weak|silver"
    r"|pseudo|predict[a-z]+|suggest[a-z]+|classifier|chexbert|negbio|(?:chat)?gpt|openai|gemini"
    r"|llama|mistral|qwen|deepseek|claude(?=[-_ ]?(?:\d|opus|sonnet|haiku)))(?![a-z])"
)
_PEOPLE = re.compile(r"reading|consensus|adjudicat|import|gold|human|manual|expert|radiologist|reader")
_REMEDY = "and gold comes from people. Read the file without gold"


class Provenance:
    def __init__(self, columns: Sequence[str], source: Source) -> None:
        self._source = source
        self._authors = [it for it in columns if _AUTHOR_KEYS & {fold(it), *map(fold, it.split("."))}]
        self._scores = [
            it for it in columns if it.partition(".")[0] in ("probabilities", "probability", "evidence")
        ]
        self._passed: set[str] = set()

    def check(self, cells: Cells) -> None:
        if cells.get("source") == "automatic":
            raise Refusal(f"these labels are automatic, {_REMEDY}.")
        # Scoring and training outside a project may take a machine's answers.
        if not self._source.for_project:
            return
        for column in self._scores:
            if isinstance(cells.get(column), dict) or ("." in column and cells.get(column)):
                raise Refusal(
                    f"'{column}' shows that these answers are a model's or the rules', {_REMEDY}, "
                    f"or remove '{column}' if people have checked them."
                )
        for column in self._authors:
            self._check_author(column, cells.get(column))
        if isinstance(meta := cells.get("meta"), dict):
            for key in (key for key in meta if fold(key) in _AUTHOR_KEYS):
                self._check_author(key, meta[key])

    def _check_author(self, key: str, cell: Any) -> None:
        for author in cell.values() if isinstance(cell, dict) else [cell]:
            if not isinstance(author, str) or not author or author in self._passed:
                continue
            # An annotator may be called Ai, or have the initials ML.
            is_initials = fold(key) == "annotator" and len(author) < 3
            if (machine := _MACHINE.search(author.lower())) and not is_initials:
                raise Refusal(
                    f"'{key}' says '{machine[0]}', so these answers are a machine's, {_REMEDY}, "
                    f"or remove '{key}' if people have checked them."
                )
            self._passed.add(author)
            if key == "source" and not _PEOPLE.search(author.lower()):
                self._source.remark_once(
                    f"{self._source.name}: its answers are taken as people's, whatever its 'source' says. "
                    "If a machine gave them, take this import back."
                )
