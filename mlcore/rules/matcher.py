"""Finds many patterns at once in a run of words.

The patterns form one automaton over words, made deterministic as reports come. Nothing backtracks, so
the time taken grows with the text and not with how a term is written.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar
from unicodedata import normalize

from mlcore.text import Language
from mlcore.text.memory import remembered
from mlcore.text.patterns import END, GAP, START, Phrase, parse
from mlcore.text.tokens import IMPLIED_COLON, fold

GAP_WORDS = 4
_STEPS_REMEMBERED = 50_000
_NEVER_IN_A_GAP = frozenset([",", ";", START, END])
# A term cannot name these, so it matches across them.
_TRANSPARENT = frozenset(["(", ")", "?", IMPLIED_COLON])
_SKIP = " "
_UNKNOWN_WORD = frozenset([GAP])
# No pattern goes on past the last word.
_BEYOND: tuple[frozenset[str], None] = (frozenset(), None)

Value = TypeVar("Value", bound=Hashable)
# The words of the patterns that one word of a report can stand for.
Symbols = frozenset[str]


class _Pattern(NamedTuple, Generic[Value]):
    value: Value
    words: frozenset[str]


class _State(Generic[Value]):
    __slots__ = ("nodes", "patterns", "steps", "values")

    def __init__(self, nodes: frozenset[int], patterns: tuple[_Pattern[Value], ...]) -> None:
        self.nodes = nodes
        self.patterns = patterns
        self.values = frozenset([pattern.value for pattern in patterns])
        # The state that each word has led to from here, or None if no pattern goes on.
        self.steps: dict[Symbols, _State[Value] | None] = {}


class Matcher(Generic[Value]):
    def __init__(self, patterns: Iterable[tuple[str, Value]], language: Language, *, inflect: bool) -> None:
        self._language = language
        self._forms: Callable[[str], set[str]] = language.lemmas if inflect else language.respellings
        self._skips_brackets = inflect
        self._edges: list[dict[str, list[int]]] = [{}]
        self._accepted: dict[int, _Pattern[Value]] = {}
        for text, value in patterns:
            self._add(parse(text), value)
        self._index_words()
        self._root: _State[Value] = _State(frozenset([0]), ())
        self._states: dict[frozenset[int], _State[Value]] = {}
        self._steps_known = 0
        # For a word as typed: its symbols, and the state after it if a pattern starts with it.
        self._entry = remembered(self._look_up)

    def find_all(self, words: Sequence[str]) -> list[tuple[Value, tuple[int, ...]]]:
        """Each pattern's longest match at each place, as its value and the positions that it names."""
        entries = [*map(self._entry, words), _BEYOND]
        matches = []
        for start, (_, state) in enumerate(entries):
            if state is None:
                continue
            end, symbols = start + 1, entries[start + 1][0]
            # Most words that could open a pattern are known to lead nowhere.
            if not state.patterns and state.steps.get(symbols, state) is None:
                continue
            ends = {}
            while state:
                for pattern in state.patterns:
                    ends[pattern] = end
                symbols = entries[end][0]
                state = state.steps[symbols] if symbols in state.steps else self._follow(state, symbols)
                end += 1
            for (value, known), end in ends.items() if ends else ():
                named = (
                    [start]
                    if end == start + 1
                    else [i for i in range(start, end) if not known.isdisjoint(entries[i][0])]
                )
                matches.append((value, tuple(named)))
        return matches

    def find_longest(self, words: Sequence[str]) -> list[tuple[int, int, frozenset[Value]]]:
        """From the left, the longest match at each place, as start, end and values. None overlap."""
        entries = [*map(self._entry, words), _BEYOND]
        matches = []
        taken = 0
        for start, (_, state) in enumerate(entries):
            if state is None or start < taken:
                continue
            end, values = start + 1, None
            while state:
                if state.values:
                    taken, values = end, state.values
                symbols = entries[end][0]
                state = state.steps[symbols] if symbols in state.steps else self._follow(state, symbols)
                end += 1
            if values:
                matches.append((start, taken, values))
        return matches

    def _add(self, phrase: Phrase, value: Value) -> None:
        words: set[str] = set()
        reached = self._add_phrase([0], phrase, self._new_node(), words)
        self._accepted.update(dict.fromkeys(reached, _Pattern(value, frozenset(words))))

    def _add_phrase(self, reached: list[int], phrase: Phrase, last: int, words: set[str]) -> list[int]:
        """Go on from the nodes `reached`, and return those at which the phrase may end."""
        for number, item in enumerate(phrase, 1):
            target = last if number == len(phrase) else self._new_node()
            if item == GAP:
                skipped = reached
                for _ in range(GAP_WORDS):
                    skipped = self._link(skipped, GAP, self._new_node())
                    reached = reached + skipped
            elif isinstance(item, str):
                words.add(item)
                reached = self._link(reached, item, target)
            else:
                ends = [node for option in item for node in self._add_phrase(reached, option, target, words)]
                reached = list(dict.fromkeys(ends))
        return reached

    def _new_node(self) -> int:
        self._edges.append({})
        return len(self._edges) - 1

    def _link(self, sources: list[int], word: str, target: int) -> list[int]:
        for source in sources:
            self._edges[source].setdefault(word, []).append(target)
        return [target]

    def _index_words(self) -> None:
        """Index the patterns' words by their forms, with the `*` of those that have one."""
        self._words_by_form: dict[str, set[str]] = {}
        for word in {word for edges in self._edges for word in edges} - {GAP}:
            stem = word.strip("*")
            forms = self._language.respellings(stem) if word.endswith("*") else self._forms(stem)
            for form in forms:
                self._words_by_form.setdefault(word.replace(stem, form), set()).add(word)
        starred = [form for form in self._words_by_form if "*" in form]
        self._prefixes = tuple(form[:-1] for form in starred if form[0] != "*")
        self._suffixes = tuple(form[1:] for form in starred if form[-1] != "*")
        self._infixes = [form[1:-1] for form in starred if form[0] == form[-1]]

    def _look_up(self, token: str) -> tuple[Symbols, _State[Value] | None]:
        # A word with a capital has mostly been seen without it.
        if token.isascii() and token != (lower := token.lower()):
            return self._entry(lower)
        word = ":" if token == IMPLIED_COLON and not self._skips_brackets else fold(token)
        keys = self._forms(word)
        if not token.isascii() and (
            synonym := self._language.homographs.get(normalize("NFC", token).lower())
        ):
            keys.add(fold(synonym))
        for form in tuple(keys):
            if form.startswith(self._prefixes):
                keys.update([f"{prefix}*" for prefix in self._prefixes if form.startswith(prefix)])
            if form.endswith(self._suffixes):
                keys.update([f"*{suffix}" for suffix in self._suffixes if form.endswith(suffix)])
            for infix in self._infixes:
                if infix in form:
                    keys.add(f"*{infix}*")
        if self._skips_brackets and word in _TRANSPARENT:
            return frozenset([_SKIP]), None
        if word not in _NEVER_IN_A_GAP and self._words_by_form.keys().isdisjoint(keys):
            return _UNKNOWN_WORD, None
        symbols = {symbol for key in keys for symbol in self._words_by_form.get(key, ())}
        if word not in _NEVER_IN_A_GAP:
            symbols.add(GAP)
        return (frozen := frozenset(symbols)), self._follow(self._root, frozen)

    def _follow(self, state: _State[Value], symbols: Symbols) -> _State[Value] | None:
        following = _State(state.nodes, ()) if _SKIP in symbols else self._state_after(state.nodes, symbols)
        if self._steps_known < _STEPS_REMEMBERED:
            self._steps_known += 1
            state.steps[symbols] = following
        return following

    def _state_after(self, nodes: frozenset[int], symbols: Symbols) -> _State[Value] | None:
        targets: list[int] = []
        for edges in map(self._edges.__getitem__, nodes):
            for symbol in symbols:
                if symbol in edges:
                    targets += edges[symbol]
        if not targets:
            return None
        reached = frozenset(targets)
        if known := self._states.get(reached):
            return known
        accepted = [self._accepted[node] for node in sorted(reached) if node in self._accepted]
        state = _State(reached, tuple(dict.fromkeys(accepted)))
        if len(self._states) < _STEPS_REMEMBERED:
            self._states[reached] = state
        return state
