"""Everything that the rules find in one sentence. It depends on no other, so it can be remembered."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mlcore.rules.context import Context, context_of
from mlcore.rules.cues import REACH, Cue, Cues
from mlcore.rules.matcher import Matcher
from mlcore.rules.pairing import accompanying
from mlcore.scheme.labels import ABSENT, UNMENTIONED, Scheme
from mlcore.text.languages import language
from mlcore.text.patterns import END, START
from mlcore.text.tokens import TOKEN, Range

# Stands for an option where a sentence says "the other side".
OTHER_SIDE = ""


class Option(NamedTuple):
    choice: str
    option: str
    range: Range


class Finding(NamedTuple):
    """A mention, with ranges that count from its sentence's start."""

    label: str
    state: str
    range: Range
    cue: Range | None
    historical: bool
    side: str | None
    options: tuple[Option, ...] = ()


class Reading(NamedTuple):
    findings: tuple[Finding, ...] = ()
    # Every option that the sentence affirms, whether or not it goes with a finding.
    options: tuple[Option, ...] = ()


class _Meaning(NamedTuple):
    # term, except, option, ignore or keep
    kind: str
    label: str = ""
    option: str = ""


# What a term means, and the positions of the words that it names.
_Match = tuple[_Meaning, tuple[int, ...]]
_NOTHING = Reading()


class SentenceReader:
    def __init__(self, scheme: Scheme) -> None:
        self._language = language(scheme.language)
        self._matcher = Matcher(_terms(scheme), self._language, inflect=True)
        # For each label, the choices that its mentions can answer: those under it or under an ancestor.
        self._choices = {
            label.key: [
                child.key
                for owner in (label, *scheme.ancestors(label.key))
                for child in scheme.children[owner.key]
                if child.kind == "choice"
            ]
            for label in scheme.labels
        }

    def read(self, sentence: str) -> Reading | None:
        """None if the scheme leaves the sentence out."""
        words = [START, *TOKEN.findall(sentence), END]
        matches = [(pattern.value, named) for pattern, named in self._matcher.find_all(words)]
        if not matches:
            return _NOTHING
        kinds = {meaning.kind for meaning, _ in matches}
        if "ignore" in kinds and "keep" not in kinds:
            return None
        if "except" in kinds:
            matches = _without_exceptions(matches)
        terms = _longest([match for match in matches if match[0].kind == "term"])
        options = _longest([match for match in matches if match[0].kind == "option"], apart=True)
        if not terms and not options:
            return _NOTHING
        if ":" in words:
            terms = _without_repeated_field_name(terms, words.index(":"))
        parsed = _Sentence(sentence, Cues(words, self._language))
        findings = (parsed.finding(match, options, self._choices[match[0].label]) for match in terms)
        return Reading(
            tuple(finding for finding in findings if finding.state != UNMENTIONED), parsed.affirmed(options)
        )

    def read_range(self, sentence: str, start: int, end: int) -> Finding:
        parsed = _Sentence(sentence, Cues([START, *TOKEN.findall(sentence), END], self._language))
        first = bisect_right([token_end for _, token_end in parsed.spans], start, 1, len(parsed.spans) - 1)
        last = bisect_left([token_start for token_start, _ in parsed.spans], end, 1, len(parsed.spans) - 1)
        return parsed.finding((_Meaning("term"), tuple(range(first, max(last, first + 1)))), [], [])


class _Sentence:
    def __init__(self, text: str, cues: Cues) -> None:
        self._cues = cues
        self.spans = [(0, 0), *[token.span() for token in TOKEN.finditer(text)]]
        self.spans.append((self.spans[-1][1],) * 2)

    def finding(self, match: _Match, options: list[_Match], choices: list[str]) -> Finding:
        meaning, named = match
        start, end = named[0], named[-1] + 1
        state, cue, historical, side = self._context(named)
        paired = tuple(option for key in choices for option in self._paired(key, start, end, options))
        cue_range = self._range(cue.start, cue.end) if cue else None
        return Finding(meaning.label, state, self._range(start, end), cue_range, historical, side, paired)

    def affirmed(self, options: list[_Match]) -> tuple[Option, ...]:
        return tuple(
            Option(meaning.label, meaning.option, self._range(named[0], named[-1] + 1))
            for meaning, named in options
            if self._context(named).state not in (ABSENT, UNMENTIONED)
        )

    def _context(self, named: tuple[int, ...]) -> Context:
        return context_of(self._cues, named[0], named[-1] + 1, named)

    def _paired(self, choice: str, start: int, end: int, options: list[_Match]) -> Iterator[Option]:
        low, high = (bisect_left(options, at, key=_start) for at in (start - REACH, end + REACH))
        candidates = [
            Cue(named[0], named[-1] + 1, frozenset([meaning.option]))
            for meaning, named in options[low:high]
            if meaning.label == choice
        ]
        others = [cue for cue in self._cues.near(start, end) if "other side" in cue.roles]
        candidates += [Cue(cue.start, cue.end, frozenset([OTHER_SIDE])) for cue in others]
        for cue in accompanying(self._cues, start, end, sorted(candidates)):
            yield Option(choice, min(cue.roles), self._range(cue.start, cue.end))

    def _range(self, start: int, end: int) -> Range:
        return self.spans[max(start, 1)][0], self.spans[end - 1][1]


def _terms(scheme: Scheme) -> Iterator[tuple[str, _Meaning]]:
    yield from ((term, _Meaning("ignore")) for term in scheme.ignore_sentences)
    yield from ((term, _Meaning("keep")) for term in scheme.keep_sentences)
    for label in scheme.labels:
        yield from ((term, _Meaning("term", label.key)) for term in label.terms)
        yield from ((term, _Meaning("except", label.key)) for term in label.exceptions)
        for option, terms in label.options.items():
            yield from ((term, _Meaning("option", label.key, option)) for term in terms)


def _start(match: _Match) -> int:
    return match[1][0]


def _without_exceptions(matches: list[_Match]) -> list[_Match]:
    """Drop the matches that share a word with an exception of their label, unless they are longer."""
    longest: dict[tuple[str, int], int] = {}
    for meaning, named in matches:
        if meaning.kind == "except":
            for position in named:
                longest[meaning.label, position] = max(len(named), longest.get((meaning.label, position), 0))
    return [
        (meaning, named)
        for meaning, named in matches
        if all(longest.get((meaning.label, position), 0) < len(named) for position in named)
    ]


def _longest(matches: list[_Match], *, apart: bool = False) -> list[_Match]:
    """Give each word to the longest match that names it. Equally long matches of other labels share it.

    With `apart`, labels do not compete: two choices may read the same word.
    """
    if len(matches) < 2:
        return matches
    kept = []
    owners: dict[int, list[tuple[int, str]]] = {}
    for meaning, named in sorted(matches, key=lambda match: (-len(match[1]), match[1][-1] - match[1][0])):
        rivals = [owner for position in named for owner in owners.get(position, ())]
        if not any(label == meaning.label or (length > len(named) and not apart) for length, label in rivals):
            kept.append((meaning, named))
            for position in named:
                owners.setdefault(position, []).append((len(named), meaning.label))
    return sorted(kept, key=_start)


def _without_repeated_field_name(terms: list[_Match], colon: int) -> list[_Match]:
    """In "Effusion: no effusion" the first word only names the field."""
    answered = {meaning.label for meaning, named in terms if named[0] > colon}
    return [
        (meaning, named)
        for meaning, named in terms
        if not (named[0] == 1 and named[-1] == colon - 1 and meaning.label in answered)
    ]
