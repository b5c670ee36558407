"""Many reports' outlines, packed, so that no report is split into sentences twice."""

from array import array
from collections.abc import Iterable

from mlcore.text.sections import Sentence


class Outlines:
    def __init__(self) -> None:
        self._packed: dict[str, bytes] = {}
        self._sections: dict[str | None, int] = {}

    def keep(self, text: str, sentences: Iterable[Sentence]) -> None:
        known = self._sections
        numbers = [n for start, end, it in sentences for n in (start, end, known.setdefault(it, len(known)))]
        self._packed[text] = array("i", numbers).tobytes()

    def of(self, text: str) -> list[Sentence] | None:
        if (packed := self._packed.get(text)) is None:
            return None
        numbers, sections = array("i", packed), list(self._sections)
        return list(zip(numbers[::3], numbers[1::3], map(sections.__getitem__, numbers[2::3]), strict=True))
