"""Reads one sentence. The result depends on no other sentence, so it can be remembered."""

from bisect import bisect_left
from collections.abc import Iterator

from mlcore.rules.context import context_of
from mlcore.rules.cues import REACH, Cue, cue_matcher, read_cues
from mlcore.rules.layout import Tokens
from mlcore.rules.mentions import OTHER_SIDE, ParsedMention, ParsedOption, ParsedSentence
from mlcore.rules.pairing import accompanying, is_in_later_clause
from mlcore.rules.plans import Place, Plans
from mlcore.rules.sites import headed_elsewhere, lies_elsewhere
from mlcore.rules.terms import Match, Meaning, TermFinder, start_of
from mlcore.scheme import ABSENT, PRESENT, UNMENTIONED, Scheme
from mlcore.text import Language, language

_NOTHING = ParsedSentence()
NO_LABELS: frozenset[str] = frozenset()


class SentenceReader:
    def __init__(self, scheme: Scheme) -> None:
        self._language = language(scheme.language)
        self._finder = TermFinder(scheme)
        # Compile the cues and the word classes now, so that the first report does not wait for it.
        cue_matcher(self._language)
        self._language.classes("")
        self._planned = {label.key for label in scheme.labels if label.planned}
        self._lineages = {
            label.key: {label.key, *(ancestor.key for ancestor in scheme.ancestors(label.key))}
            for label in scheme.labels
        }
        # For each label, the choices that its mentions can answer: those under it or under an ancestor.
        self._choices = {
            label.key: [
                child.key
                for owner in (label, *scheme.ancestors(label.key))
                for child in scheme.values_of(owner.key)
            ]
            for label in scheme.labels
        }

    def read(
        self, sentence: str, place: Place = "", under: frozenset[str] = NO_LABELS
    ) -> ParsedSentence | None:
        """None if the scheme leaves the sentence out. `under` is the `elsewhere` of a heading above it."""
        tokens = Tokens(sentence)
        matches = self._finder.find(tokens.words)
        # Half of all sentences have no term, and their layout does not matter.
        if matches and (matches.terms or matches.options) and tokens.punctuate(self._language):
            matches = self._finder.find(tokens.words)
        if matches is None:
            return None
        elsewhere = (
            headed_elsewhere(tokens.words, matches.sites, self._language) if matches.sites else NO_LABELS
        )
        if not matches.terms and not matches.options:
            return ParsedSentence(elsewhere=elsewhere) if elsewhere else _NOTHING
        parsed = _Sentence(tokens, self._language, matches.options)
        terms = [
            match
            for match in matches.terms
            if not (
                matches.sites and parsed.is_elsewhere(match, matches.sites, self._lineages[match[0].label])
            )
        ]
        if terms and (elsewhere or under):
            away = (elsewhere | under) - {
                site.label for site, _ in self._finder.own_sites.find_all(tokens.words)
            }
            terms = [match for match in terms if away.isdisjoint(self._lineages[match[0].label])]
        findings = [parsed.finding(match, self._choices[match[0].label]) for match in terms]
        if self._planned:
            parsed.read_plans(terms, findings, self._planned, place)
        counted = tuple([finding for finding in findings if finding.state != UNMENTIONED])
        if not matches.options:
            return ParsedSentence(counted, elsewhere=elsewhere)
        fallbacks = [parsed.finding(match, [match[0].label]) for match in matches.fallbacks]
        lent = [
            option for each in fallbacks if _affirms(each) for option in each.options if not option.is_remote
        ]
        return ParsedSentence(counted, tuple(parsed.affirmed_options()), tuple(lent), elsewhere)

    def read_range(self, sentence: str, start: int, end: int) -> ParsedMention:
        tokens = Tokens(sentence)
        tokens.punctuate(self._language)
        first, after = tokens.touched(start, end)
        named = tuple(range(first, max(after, first + 1)))
        return _Sentence(tokens, self._language, []).finding((Meaning("term"), named), [])


class _Sentence:
    def __init__(self, tokens: Tokens, language: Language, options: list[Match]) -> None:
        self._cues = read_cues(tokens.words, language)
        self._options = options
        self._range = tokens.range

    def finding(self, match: Match, choices: list[str]) -> ParsedMention:
        meaning, named = match
        start, end = named[0], named[-1] + 1
        context = context_of(self._cues, named)
        state, cue = context.state, context.cue
        if meaning.kind == "denial":
            # "Not normal" does not say in which way, and "normal or enlarged" denies nothing.
            state, cue = ABSENT if state == PRESENT else UNMENTIONED, None
        elif context.is_narrowed and meaning.label:
            # The words are denied, but the label is not.
            state = UNMENTIONED
        options = tuple(each for key in choices for each in self._paired(key, start, end)) if choices else ()
        cue_range = self._range(cue.start, cue.end) if cue else None
        return ParsedMention(
            meaning.label,
            state,
            self._range(start, end),
            cue_range,
            context.historical,
            context.side,
            options,
        )

    def read_plans(
        self, terms: list[Match], findings: list[ParsedMention], planned: set[str], place: Place
    ) -> None:
        """Give the mentions of planned labels their states, in place."""
        own = [(it, match) for it, match in zip(findings, terms, strict=True) if it.label in planned]
        if not own:
            return
        plans = Plans(self._cues.words, self._cues.language, place)
        for number, (finding, (meaning, named)) in enumerate(own):
            if meaning.kind == "denial":
                continue
            state, cue = plans.state(named[0], named[-1] + 1)
            beside = [it for _, (other, it) in own[max(number - 1, 0) : number + 2] if other == meaning]
            if plans.only_announces(named, beside):
                state = UNMENTIONED
            finding.state, finding.historical = state, False
            finding.cue = self._range(cue.start, cue.end) if cue else None

    def affirmed_options(self) -> Iterator[ParsedOption]:
        for match in self._options:
            if _affirms(finding := self.finding(match, [])):
                yield ParsedOption(match[0].label, match[0].option, finding.range)

    def is_elsewhere(self, match: Match, sites: list[Match], lineage: set[str]) -> bool:
        start, end = match[1][0], match[1][-1] + 1
        low, high = (bisect_left(sites, at, key=start_of) for at in (start - REACH, end + REACH))
        own, others = (
            [
                (at[0], at[-1] + 1)
                for site, at in sites[low:high]
                if site.kind == kind and site.label in lineage
            ]
            for kind in ("site", "other site")
        )
        return bool(others) and lies_elsewhere(self._cues, (start, end), own, others)

    def _paired(self, choice: str, start: int, end: int) -> Iterator[ParsedOption]:
        low, high = (bisect_left(self._options, at, key=start_of) for at in (start - REACH, end + REACH))
        candidates = [
            Cue(named[0], named[-1] + 1, frozenset([meaning.option]))
            for meaning, named in self._options[low:high]
            if meaning.label == choice
        ]
        others = [cue for cue in self._cues.near(start, end) if "other side" in cue.roles]
        candidates += [cue.playing(OTHER_SIDE) for cue in others]
        chosen = accompanying(self._cues, start, end, sorted(candidates))
        for cue in chosen:
            is_remote = is_in_later_clause(self._cues, end, chosen[0])
            yield ParsedOption(choice, min(cue.roles), self._range(cue.start, cue.end), is_remote)


def _affirms(finding: ParsedMention) -> bool:
    return finding.state not in (ABSENT, UNMENTIONED)
