"""Learning a gazetteer from gold and terminologies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.spans.gazetteer.finder import GOLD, NAME, Finder, Tally, Use
from mlcore.spans.gazetteer.lexicon import Coded, Lexicon, Link
from mlcore.spans.gazetteer.matching import Tokens
from mlcore.spans.phrases import phrasing
from mlcore.spans.rules import SpanRules
from mlcore.spans.terminology import Terminology, read_terminology

# A longer name is a definition, which no report spells out.
_MOST_WORDS_IN_NAME = 8
# A shorter one, such as "MS" or "in", is too often another word.
_FEWEST_LETTERS_IN_NAME = 4


@dataclass(frozen=True)
class Gazetteer:
    language: str
    # The patterns of the gold spans of each type.
    marked: Mapping[str, Sequence[str]]
    tallies: Mapping[Use, Tally]
    # For each type that has codes.
    lexicons: Mapping[str, Lexicon]

    @cached_property
    def finder(self) -> Finder:
        patterns = {label: dict.fromkeys(marked, GOLD) for label, marked in self.marked.items()}
        for label, lexicon in self.lexicons.items():
            patterns[label] |= dict.fromkeys(_name_patterns(lexicon.terminology, self.language), NAME)
        return Finder(Tokens(phrasing(self.language)), patterns, self.tallies)

    def link(self, label: str, words: str) -> Link:
        return self.lexicons[label].link(words) if label in self.lexicons else Link()

    def candidates(self, label: str, words: str, limit: int) -> list[str]:
        """Codes for a mention, likeliest first."""
        return list(self.link(label, words).candidates[:limit])

    @property
    def terminology_files(self) -> dict[str, str]:
        """What each type's terminology is called in a model's folder. Types that share one share its copy."""
        distinct = list(dict.fromkeys(lexicon.terminology for lexicon in self.lexicons.values()))
        return {
            label: f"terminology-{distinct.index(each.terminology)}.csv"
            for label, each in self.lexicons.items()
        }


def learn_gazetteer(scheme: Scheme, gold: Sequence[Record], rules: SpanRules) -> Gazetteer:
    tokens = Tokens(phrasing(scheme.language))
    marked: dict[str, set[str]] = {key: set() for key in scheme.span_types}
    for record in gold:
        for span in record.spans or ():
            if span.label in marked:
                marked[span.label].add(tokens.pattern(record.text, span.ranges))
    lexicons = {
        kind.key: learn_lexicon(
            read_terminology(kind.codes, scheme.language), gold, kind.key, scheme.language
        )
        for kind in scheme.spans
        if kind.codes
    }
    uncounted = Gazetteer(
        scheme.language, {key: sorted(each - {""}) for key, each in marked.items()}, {}, lexicons
    )
    tallies = uncounted.finder.count(gold, lambda text: [entity.span for entity in rules.find(text)])
    return replace(uncounted, tallies=tallies)


def learn_lexicon(terminology: Terminology, gold: Sequence[Record], label: str, language: str) -> Lexicon:
    mentions: Counter[str] = Counter()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words, codes in coded_mentions(gold, label, terminology):
        if key := phrasing(language).key(words):
            mentions[key] += 1
            counts[key].update(codes)
    coded = {key: Coded(mentions[key], dict(codes)) for key, codes in counts.items()}
    return Lexicon(terminology, coded, phrasing(language))


def coded_mentions(
    gold: Sequence[Record], label: str, terminology: Terminology
) -> Iterator[tuple[str, list[str]]]:
    """The words of each gold mention that has codes, and those codes, each in one spelling throughout."""
    spellings: dict[str, str] = {}
    for record in gold:
        mentions = defaultdict(set)
        for span in record.spans or ():
            if span.label == label and span.code:
                code = spellings.setdefault(span.code.casefold(), terminology.spelling(span.code))
                mentions[replace(span, code="")].add(code)
        yield from ((span.words(record.text), sorted(codes)) for span, codes in mentions.items())


@lru_cache(4)
def _name_patterns(terminology: Terminology, language: str) -> list[str]:
    tokens = Tokens(phrasing(language))
    names = (
        name for concept in terminology for name in concept.names if name.count(" ") < _MOST_WORDS_IN_NAME
    )
    patterns = (tokens.pattern(name, ((0, len(name)),)) for name in names)
    return [pattern for pattern in patterns if len(pattern) >= _FEWEST_LETTERS_IN_NAME]
