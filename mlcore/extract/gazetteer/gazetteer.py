"""A gazetteer: learned from gold and terminologies, and saved as JSON with a copy of each terminology."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from mlcore.errors import Refusal, check_version
from mlcore.extract.gazetteer.finder import GOLD, NAME, Finder, MatchCount, PhraseUse, Ruled
from mlcore.extract.gazetteer.matching import PhraseTokens
from mlcore.link.lexicon import Coded, Lexicon, Link, learn_lexicon
from mlcore.records import Record
from mlcore.scheme import Scheme
from mlcore.terminology import Terminology, read_terminology, write_terminology
from mlcore.terminology.phrasing import phrasing

# A longer name is a definition, which no report spells out.
_MOST_WORDS_IN_NAME = 8
# A shorter one, such as "MS" or "in", is too often another word.
_FEWEST_LETTERS_IN_NAME = 4
# It stands for the whole folder of a span model. Version 2 has parts that a reader of version 1 would skip.
VERSION = 2
FILE = "gazetteer.json"
_KEPT_IN_MEMORY = 4


@dataclass(frozen=True)
class Gazetteer:
    language: str
    # The patterns of the gold spans of each type.
    marked: Mapping[str, Sequence[str]]
    tallies: Mapping[PhraseUse, MatchCount]
    # For each type that has codes.
    lexicons: Mapping[str, Lexicon]

    @cached_property
    def finder(self) -> Finder:
        patterns = {label: dict.fromkeys(marked, GOLD) for label, marked in self.marked.items()}
        for label, lexicon in self.lexicons.items():
            patterns[label] |= dict.fromkeys(_name_patterns(lexicon.terminology, self.language), NAME)
        return Finder(PhraseTokens(phrasing(self.language)), patterns, self.tallies)

    def with_phrases(self, gold: Sequence[Record], ruled: Ruled) -> "Gazetteer":
        """With the phrases and tallies of this gold in place of its own."""
        tokens = PhraseTokens(phrasing(self.language))
        marked: dict[str, set[str]] = {key: set() for key in self.marked}
        for record in gold:
            for span in record.spans or ():
                if span.label in marked:
                    marked[span.label].add(tokens.pattern(record.text, span.ranges))
        uncounted = replace(self, marked={key: sorted(each - {""}) for key, each in marked.items()})
        return replace(uncounted, tallies=uncounted.finder.count(gold, ruled))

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


def learn_gazetteer(scheme: Scheme, gold: Sequence[Record], ruled: Ruled) -> Gazetteer:
    terminologies = {it.key: read_terminology(it.codes, scheme.language) for it in scheme.spans if it.codes}
    lexicons = {key: learn_lexicon(it, gold, key, scheme.language) for key, it in terminologies.items()}
    return Gazetteer(scheme.language, dict.fromkeys(scheme.span_types, ()), {}, lexicons).with_phrases(
        gold, ruled
    )


@lru_cache(4)
def _name_patterns(terminology: Terminology, language: str) -> list[str]:
    tokens = PhraseTokens(phrasing(language))
    names = (
        name for concept in terminology for name in concept.names if name.count(" ") < _MOST_WORDS_IN_NAME
    )
    patterns = (tokens.pattern(name, ((0, len(name)),)) for name in names)
    return [pattern for pattern in patterns if len(pattern) >= _FEWEST_LETTERS_IN_NAME]


def save_gazetteer(gazetteer: Gazetteer, folder: Path) -> None:
    files, lexicons = gazetteer.terminology_files, gazetteer.lexicons
    for name, label in {name: label for label, name in files.items()}.items():
        write_terminology(lexicons[label].terminology, folder / name)
    stored = {
        "version": VERSION,
        "marked": gazetteer.marked,
        "tallies": sorted([*use, *tally] for use, tally in gazetteer.tallies.items()),
        "terminologies": files,
        "coded": {
            label: {key: asdict(coded) for key, coded in lexicon.gold.items()}
            for label, lexicon in lexicons.items()
        },
    }
    (folder / FILE).write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")


def load_gazetteer(folder: Path, scheme: Scheme) -> Gazetteer:
    """From the folder of a span model. It needs no torch, and is kept for the next call."""
    try:
        return _load(folder.resolve(), (folder / FILE).stat().st_mtime_ns, scheme.language)
    except (OSError, ValueError, LookupError, TypeError):
        raise Refusal(f"{folder} has no readable {FILE}. Copy the model again, or train it again.") from None


@lru_cache(_KEPT_IN_MEMORY)
def _load(folder: Path, _written: int, language: str) -> Gazetteer:
    stored = json.loads((folder / FILE).read_bytes())
    check_version(f"The entity model in {folder}", stored["version"], VERSION)
    lexicons = {
        label: Lexicon(
            read_terminology(folder / Path(name).name, language),
            {key: Coded(**coded) for key, coded in stored["coded"][label].items()},
            phrasing(language),
        )
        for label, name in stored["terminologies"].items()
    }
    tallies = {PhraseUse(*row[:-2]): MatchCount(*row[-2:]) for row in stored["tallies"]}
    return Gazetteer(language, stored["marked"], tallies, lexicons)
