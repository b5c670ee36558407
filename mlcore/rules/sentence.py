"""One sentence as tokens and cues, for the rules that mark entities. Ranges count from its start."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from mlcore.rules.context import context_of
from mlcore.rules.cues import JOINS, Cues, cue_matcher
from mlcore.scheme import PRESENT, UNCERTAIN, UNMENTIONED
from mlcore.text.languages import Language
from mlcore.text.patterns import END, START
from mlcore.text.tokens import TOKEN, Range

# The cue "and no" is there for its reach. Only the "no" denies.
_LEAD_INS = JOINS | {"with", "stop"}


class Sentence:
    """Positions count tokens, of which the first and the last are the sentence's start and end."""

    def __init__(self, text: str, language: Language) -> None:
        self._language = language
        tokens = list(TOKEN.finditer(text))
        self.words = [START, *(token[0] for token in tokens), END]
        self._places = [(0, 0), *(token.span() for token in tokens)]
        self._states: dict[tuple[Range, ...], str] = {}

    @cached_property
    def _cues(self) -> Cues:
        return Cues(self.words, self._language)

    def cues_with(self, roles: frozenset[str]) -> Iterator[tuple[int, ...]]:
        """The words of each cue that has one of these roles."""
        for cue in self._cues.all:
            if roles.isdisjoint(cue.roles):
                continue
            positions = [at for at in range(cue.start, cue.end) if self.words[at][0].isalnum()]
            if len(positions) > 1 and self._leads_in(self.words[positions[0]]):
                del positions[0]
            if positions:
                # The cue "not enlarged" names the word that it denies.
                yield tuple(positions[:1] if cue.roles == {"negation next"} else positions)

    def ranges(self, positions: Sequence[int]) -> Iterator[Range]:
        """One range for each run of neighbouring tokens."""
        for _, run in groupby(enumerate(positions), key=lambda pair: pair[1] - pair[0]):
            places = [self._places[position] for _, position in run]
            yield places[0][0], places[-1][1]

    def state(self, ranges: tuple[Range, ...]) -> str:
        if ranges not in self._states:
            self._states[ranges] = self._read_state(ranges)
        return self._states[ranges]

    def _read_state(self, ranges: Sequence[Range]) -> str:
        positions = {
            position
            for start, end in ranges
            for position in range(
                bisect_right(self._places, start, 1, key=lambda place: place[1]),
                bisect_left(self._places, end, 1, key=lambda place: place[0]),
            )
        }
        state = context_of(self._cues, tuple(sorted(positions))).state if positions else PRESENT
        return UNCERTAIN if state == UNMENTIONED else state

    def _leads_in(self, word: str) -> bool:
        return any(roles <= _LEAD_INS for _, _, roles in cue_matcher(self._language).find_longest([word]))
