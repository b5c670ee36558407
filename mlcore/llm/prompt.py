"""The messages that ask about one report. All but the last are the same each time, so servers cache them."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from mlcore.llm.examples import SHOWN, Example
from mlcore.llm.questions import ANSWERS, instructions, reply_schema
from mlcore.records import Record
from mlcore.scheme import Scheme

# A reply quotes the report, in places more than once, and some models think before they answer.
_SPARE_TOKENS, _MOST_TOKENS = 500, 4000


class Prompt:
    """Asks for the labels with these keys, or for all."""

    def __init__(self, scheme: Scheme, examples: Sequence[Example] = (), keys: Collection[str] = ()) -> None:
        self.scheme = scheme
        self.labels = [label for label in scheme.tree if not keys or label.key in keys]
        self.instructions = instructions(scheme, self.labels)
        self.schema: dict[str, Any] = reply_schema(scheme, self.labels)
        self._keys = {label.key for label in self.labels}
        self._examples = [example for example in examples if example.keys >= self._keys]

    def examples_for(self, record: Record | None = None) -> list[Example]:
        """Never its own text or its patient's, or the gold would be scoring itself."""
        return [it for it in self._examples if not (record and it.is_kin_of(record))][:SHOWN]

    def reply_to(self, example: Example) -> str:
        entries = [it for it in example.entries if it["label"] in self._keys]
        return json.dumps({ANSWERS: entries}, ensure_ascii=False)

    def messages(self, record: Record) -> list[dict[str, str]]:
        """A report is a message of its own, so there is no marker for its words to imitate."""
        turns = [("system", self.instructions)]
        for example in self.examples_for(record):
            turns += [("user", example.record.text), ("assistant", self.reply_to(example))]
        return [{"role": role, "content": words} for role, words in [*turns, ("user", record.text)]]

    def most_tokens(self, record: Record) -> int:
        return min(_SPARE_TOKENS + len(record.text), _MOST_TOKENS)
