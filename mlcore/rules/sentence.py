"""One sentence as tokens and cues, for the rules that mark entities. Ranges count from its start."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from mlcore.rules.context import context_of
from mlcore.rules.cues import JOINS, Cues, roles_of
from mlcore.rules.layout import Tokens
from mlcore.rules.revision import read_cues
from mlcore.scheme import PRESENT, UNCERTAIN, UNMENTIONED
from mlcore.text.languages import Language
from mlcore.text.tokens import IMPLIED_COLON, Range

# The cue "and no" is there for its reach. Only the "no" denies.
_LEAD_INS = JOINS | {"with", "stop"}


class CuedSentence:
    """Positions count tokens, of which the first and the last are the sentence's start and end."""

    def __init__(self, text: str, language: Language) -> None:
        self._language = language
        self._tokens = Tokens(text)
        self._tokens.punctuate(language)
        self.words = self._tokens.words
        self._states: dict[tuple[Range, ...], str] = {}

    @cached_property
    def _cues(self) -> Cues:
        return read_cues(self.words, self._language)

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
        first = positions[0]
        for position, following in zip(positions, [*positions[1:], None], strict=True):
            if following is None or self.words[position + 1 : following] not in ([], [IMPLIED_COLON]):
                yield self._tokens.range(first, position + 1)
                first = following or 0

    def state(self, ranges: tuple[Range, ...]) -> str:
        if ranges not in self._states:
            self._states[ranges] = self._read_state(ranges)
        return self._states[ranges]

    def _read_state(self, ranges: Sequence[Range]) -> str:
        positions = {at for start, end in ranges for at in range(*self._tokens.touched(start, end))}
        state = context_of(self._cues, tuple(sorted(positions))).state if positions else PRESENT
        return UNCERTAIN if state == UNMENTIONED else state

    def _leads_in(self, word: str) -> bool:
        roles = roles_of(word, self._language)
        return bool(roles) and roles <= _LEAD_INS
