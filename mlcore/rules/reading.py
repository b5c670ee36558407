"""Reads one sentence. The result depends on no other sentence, so it can be remembered."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from mlcore.rules.context import context_of
from mlcore.rules.cues import REACH, Cue, Cues, cue_matcher
from mlcore.rules.findings import OTHER_SIDE, Finding, Option, Reading
from mlcore.rules.pairing import accompanying, is_in_later_clause
from mlcore.rules.terms import Match, Meaning, TermFinder, start_of
from mlcore.scheme import ABSENT, UNMENTIONED, Scheme
from mlcore.text.languages import language
from mlcore.text.patterns import END, START
from mlcore.text.tokens import TOKEN, Range

_NOTHING = Reading()


class SentenceReader:
    def __init__(self, scheme: Scheme) -> None:
        self._language = language(scheme.language)
        self._finder = TermFinder(scheme)
        # Compile the cues now, so that the first report does not wait for it.
        cue_matcher(self._language)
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
        matches = self._finder.find(words)
        if matches is None:
            return None
        if not matches.terms and not matches.options:
            return _NOTHING
        parsed = _Sentence(sentence, Cues(words, self._language), matches.options)
        findings = [parsed.finding(match, self._choices[match[0].label]) for match in matches.terms]
        counted = tuple([finding for finding in findings if finding.state != UNMENTIONED])
        if not matches.options:
            return Reading(counted)
        fallbacks = [parsed.finding(match, [match[0].label]) for match in matches.fallbacks]
        lent = [
            option for each in fallbacks if _affirms(each) for option in each.options if not option.is_remote
        ]
        return Reading(counted, tuple(parsed.affirmed_options()), tuple(lent))

    def read_range(self, sentence: str, start: int, end: int) -> Finding:
        parsed = _Sentence(sentence, Cues([START, *TOKEN.findall(sentence), END], self._language), [])
        return parsed.finding((Meaning("term"), parsed.positions(start, end)), [])


class _Sentence:
    def __init__(self, text: str, cues: Cues, options: list[Match]) -> None:
        self._cues = cues
        self._options = options
        spans = [token.span() for token in TOKEN.finditer(text)] or [(0, 0)]
        # The sentence's start and end are tokens too, of no length.
        self._spans = [(spans[0][0],) * 2, *spans, (spans[-1][1],) * 2]

    def finding(self, match: Match, choices: list[str]) -> Finding:
        meaning, named = match
        start, end = named[0], named[-1] + 1
        state, cue, historical, side = context_of(self._cues, named)
        options = tuple(each for key in choices for each in self._paired(key, start, end)) if choices else ()
        cue_range = self._range(cue.start, cue.end) if cue else None
        return Finding(meaning.label, state, self._range(start, end), cue_range, historical, side, options)

    def affirmed_options(self) -> Iterator[Option]:
        for match in self._options:
            if _affirms(finding := self.finding(match, [])):
                yield Option(match[0].label, match[0].option, finding.range)

    def positions(self, start: int, end: int) -> tuple[int, ...]:
        """The tokens that a range of characters touches."""
        last = len(self._cues.words) - 1
        first = bisect_right(self._spans, start, 1, last, key=lambda span: span[1])
        after = bisect_left(self._spans, end, 1, last, key=lambda span: span[0])
        return tuple(range(first, max(after, first + 1)))

    def _paired(self, choice: str, start: int, end: int) -> Iterator[Option]:
        low, high = (bisect_left(self._options, at, key=start_of) for at in (start - REACH, end + REACH))
        candidates = [
            Cue(named[0], named[-1] + 1, frozenset([meaning.option]))
            for meaning, named in self._options[low:high]
            if meaning.label == choice
        ]
        others = [cue for cue in self._cues.near(start, end) if "other side" in cue.roles]
        candidates += [Cue(cue.start, cue.end, frozenset([OTHER_SIDE])) for cue in others]
        chosen = accompanying(self._cues, start, end, sorted(candidates))
        for cue in chosen:
            is_remote = is_in_later_clause(self._cues, end, chosen[0])
            yield Option(choice, min(cue.roles), self._range(cue.start, cue.end), is_remote)

    def _range(self, start: int, end: int) -> Range:
        return self._spans[start][0], self._spans[end - 1][1]


def _affirms(finding: Finding) -> bool:
    return finding.state not in (ABSENT, UNMENTIONED)
