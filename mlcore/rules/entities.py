"""Entities before any gold: a scheme's terms, measurements and cues, each read in its context."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from mlcore.annotation import Entity, Span
from mlcore.rules.context import context_of
from mlcore.rules.cues import DENIALS, HEDGES, JOINS, Cues, read_cues, roles_of
from mlcore.rules.layout import Tokens
from mlcore.rules.matcher import Matcher
from mlcore.rules.measurements import Measurements
from mlcore.rules.terms import Meaning, longest_matches, without_exceptions
from mlcore.scheme import PRESENT, UNCERTAIN, UNMENTIONED, Keyed, Scheme
from mlcore.text import Language, language
from mlcore.text.memory import LONGEST_REMEMBERED
from mlcore.text.sections import Outliner
from mlcore.text.tokens import IMPLIED_COLON, Range

_SENTENCES_REMEMBERED, _REPORTS_REMEMBERED = 5000, 256
_CUE_ROLES = {"negations": DENIALS, "hedges": HEDGES}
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

    def starts_of(self, roles: frozenset[str]) -> list[int]:
        """The offset of each cue that has one of these roles."""
        cues = (cue for cue in self._cues.all if not roles.isdisjoint(cue.roles))
        return sorted(self._tokens.range(cue.start, cue.end)[0] for cue in cues)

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


class SpanRules:
    """Reads every section: an entity marks words wherever they stand. Safe to share between threads."""

    def __init__(self, scheme: Scheme) -> None:
        self._language = language(scheme.language)
        self._outliner = Outliner(self._language)
        self._matcher = Matcher(meanings_of(scheme.spans), self._language, inflect=True)
        self._cue_roles = {it.key: _CUE_ROLES[it.finds] for it in scheme.spans if it.finds in _CUE_ROLES}
        measurements = Measurements(scheme.language)
        finders = {"measurements": measurements.find, "units": measurements.units}
        self._finders = {it.key: finders[it.finds] for it in scheme.spans if it.finds in finders}
        # Reports repeat their sentences.
        self._parse_short = lru_cache(_SENTENCES_REMEMBERED)(self._parse)
        # Some reports are asked for their entities, then for those entities' states.
        self._sentences = lru_cache(_REPORTS_REMEMBERED)(self._split)

    def find(self, text: str) -> list[Entity]:
        """What the rules suggest, in the order of the text."""
        spans = self.spans(text)
        return list(map(Entity, spans, self.states(text, spans)))

    def spans(self, text: str) -> list[Span]:
        """The same, without their states."""
        named = {
            Span(tuple((at + start, at + end) for start, end in span.ranges), span.label): 1.0
            for at, _, _, spans in self._sentences(text)
            for span in spans
        }
        return sorted(self.correct(text, named))

    def sentences(self, text: str) -> list[Range]:
        """Where the report's sentences stand. A heading lies in none."""
        return [(start, end) for start, end, _, _ in self._sentences(text)]

    def states(self, text: str, spans: Sequence[Span]) -> list[str]:
        """Whether each span is present, absent or uncertain. A supposition or a relative's is uncertain."""
        sentences = self._sentences(text) if spans else []
        states = []
        for span in spans:
            number = bisect_right(sentences, span.extent[0], key=lambda sentence: sentence[1])
            # A cue denies or hedges other words, and a heading lies in no sentence.
            if (
                span.label in self._cue_roles
                or number == len(sentences)
                or sentences[number][0] >= span.extent[1]
            ):
                states.append(PRESENT)
                continue
            at, _, sentence, _ = sentences[number]
            states.append(sentence.state(tuple((start - at, end - at) for start, end in span.ranges)))
        return states

    def correct(self, text: str, spans: dict[Span, float]) -> dict[Span, float]:
        """Add the measurements and units that a tagger missed, and complete those that it cut short.

        A span that holds a whole measurement stays: readers may mark "about 5 mm" as one.
        """
        corrected = dict(spans)
        for key, find in self._finders.items():
            tagged = [span for span in spans if span.label == key]
            for start, end in find(text):
                touching = [span for span in tagged if span.extent[0] < end and start < span.extent[1]]
                if any(span.extent[0] <= start and end <= span.extent[1] for span in touching):
                    continue
                for span in touching:
                    corrected.pop(span, None)
                corrected[Span(((start, end),), key)] = 1.0
        return corrected

    def _split(self, text: str) -> list[tuple[int, int, CuedSentence, list[Span]]]:
        sentences = []
        for start, end, _ in self._outliner.outline(text):
            parse = self._parse_short if end - start <= LONGEST_REMEMBERED else self._parse
            sentences.append((start, end, *parse(text[start:end])))
        return sentences

    def _parse(self, text: str) -> tuple[CuedSentence, list[Span]]:
        """A sentence, with the spans of its terms and cues."""
        sentence = CuedSentence(text, self._language)
        matches = self._matcher.find_all(sentence.words)
        for key, roles in self._cue_roles.items():
            matches += [(Meaning("term", key), positions) for positions in sentence.cues_with(roles)]
        terms = [match for match in without_exceptions(matches) if match[0].kind == "term"]
        longest = longest_matches(terms, labels_compete=False)
        return sentence, [Span(tuple(sentence.ranges(named)), meaning.label) for meaning, named in longest]


def meanings_of(kinds: Sequence[Keyed]) -> Iterator[tuple[str, Meaning]]:
    for kind in kinds:
        yield from ((term, Meaning("term", kind.key)) for term in kind.terms)
        yield from ((term, Meaning("except", kind.key)) for term in kind.exceptions)
