"""What Goldread knows of a language. All of it comes from one file in `data/`."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, get_args

import yaml
from pydantic import BaseModel, ConfigDict

from mlcore.errors import Refusal
from mlcore.text.memory import remembered
from mlcore.text.patterns import wordings
from mlcore.text.tokens import MARKS, TOKEN, fold

DATA_FOLDER = Path(__file__).with_name("data")
SHORTEST_STEM = 3

Section = Literal[
    "indication", "history", "family", "comparison", "technique", "findings", "impression", "recommendation"
]
SECTIONS: tuple[str, ...] = get_args(Section)

# data/README.md says what each role does.
Role = Literal[
    "negation before", "negation after", "negation either", "negation next", "removal before",
    "removal after", "undoing", "arrival",
    "hedge before", "hedge after", "hedge either", "hedge beside",
    "hypothetical before", "hypothetical after", "ongoing", "negative result",
    "weighing before", "weighing after", "looking", "caveat",
    "relative before", "relative after", "relative aside", "patient",
    "historical before", "historical after",
    "pseudo", "turn", "stop", "with", "link", "opens list", "shield", "occasion", "or", "and",
    "affirmer", "describer", "verb", "sighting", "summary", "plural", "left", "right", "both", "other side",
]  # fmt: skip
ScaleRole = Literal[
    "category", "filler", "past", "from", "dated", "now", "same", "becomes", "denial", "supposed",
    "correction", "original", "legend", "numeral",
]  # fmt: skip
PlanRole = Literal[
    "advice", "advice before", "doubt", "doubt before", "condition", "refusal", "refusal before", "denial",
    "due", "done before", "done", "break", "sequel", "study",
]  # fmt: skip
WordClass = Literal[
    "answer", "filler", "noun", "opener", "continuation", "aspect", "part", "novelty", "length", "threshold",
    "procedure", "limit", "within", "holds", "beside", "reporting", "heading", "request", "definite",
    "device",
]  # fmt: skip


class Language(BaseModel):
    """One language's cues, headings and habits of spelling."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["1"]
    name: str
    code_page: str
    # A capital at a line's start then says nothing about a new sentence.
    capitalises_nouns: bool = False
    # "5." may be an ordinal, not a sentence's end.
    ordinals_take_a_stop: bool = False
    # The fewest items that make a list of "no A, B, C" although no "or" closes it. 0: it never is one.
    open_list: int = 3
    spellings: dict[str, str] = {}
    # Words that only their accent tells from another, each with a synonym for the cues to name.
    homographs: dict[str, str] = {}
    endings: dict[str, str]
    abbreviations: tuple[str, ...]
    final_abbreviations: tuple[str, ...]
    connectors: tuple[str, ...]
    headings: dict[Section, tuple[str, ...]]
    # A heading that is not listed belongs to the first section here that has one of its words.
    heading_words: dict[Section, str]
    # With a side, these make a title that holds for the lines under it.
    paired_organs: tuple[str, ...]
    relatives: tuple[str, ...]
    relative_sentences: tuple[str, ...]
    scale_cues: dict[ScaleRole, tuple[str, ...]]
    plan_cues: dict[PlanRole, tuple[str, ...]]
    sets: dict[str, str]
    word_classes: dict[WordClass, str]
    cues: dict[Role, tuple[str, ...]]

    def __hash__(self) -> int:
        return hash(self.name)

    def fill(self, pattern: str) -> str:
        """Replace each `<name>` by that set of words, as a group."""
        sets = self.sets | {"relative": "|".join(self.relatives)}
        return re.sub(r"<(\w+)>", lambda name: f"({self.fill(sets[name[1]])})", pattern)

    def respellings(self, word: str) -> set[str]:
        """A folded word as it may also be typed: German "oe" for "ö", British "ae" for "e"."""
        found = {word}
        for typed, plain in self.spellings.items():
            if typed in word:
                found |= {spelling.replace(typed, plain) for spelling in found}
        return found

    def lemmas(self, word: str) -> set[str]:
        """Every word that a folded word may be an inflection of. Two words match if they share one."""
        spellings = self.respellings(word)
        return spellings.union(*map(self._uninflected, spellings))

    def plain(self, text: str) -> str:
        """The words of `text`, folded and in one spelling, for looking up in a list."""
        return self._respelt(" ".join(map(fold, TOKEN.findall(text))))

    def _respelt(self, folded: str) -> str:
        for typed, plain in self.spellings.items():
            folded = folded.replace(typed, plain)
        return folded

    def plain_set(self, patterns: Iterable[str]) -> frozenset[str]:
        return frozenset(self.plain(text) for pattern in patterns for text in wordings(self.fill(pattern)))

    @cached_property
    def is_connector(self) -> Callable[[str], bool]:
        """Whether a sentence cannot end with this word."""
        connectors = self.plain_set(self.connectors)
        return remembered(lambda word: self.plain(word) in connectors)

    @cached_property
    def classes(self) -> Callable[[str], frozenset[str]]:
        """The classes of a word as typed, with the sections whose headings it marks."""
        names_by_word: dict[str, set[str]] = {}
        for name, alternatives in [*self.word_classes.items(), *self.heading_words.items()]:
            for word in wordings(self.fill(f"({alternatives})")):
                stem = word.strip(" *")
                names_by_word.setdefault(word.strip().replace(stem, self._respelt(fold(stem))), set()).add(
                    name
                )
        prefixes = tuple(word[:-1] for word in names_by_word if word.endswith("*"))
        suffixes = tuple(word[1:] for word in names_by_word if word.startswith("*"))

        @remembered
        def classes(token: str) -> frozenset[str]:
            word = self._respelt(fold(token))
            keys = [word]
            if word.startswith(prefixes):
                keys += [f"{word[:end]}*" for end in range(1, len(word) + 1)]
            if word.endswith(suffixes):
                keys += [f"*{word[start:]}" for start in range(len(word))]
            return frozenset([name for key in keys if key in names_by_word for name in names_by_word[key]])

        return classes

    @cached_property
    def lemma(self) -> Callable[[str], str]:
        """One lemma for a word as typed: that of the first ending that fits."""

        @remembered
        def lemma(token: str) -> str:
            word = self.plain(token)
            return next(iter(self._uninflected(word)), word)

        return lemma

    def _uninflected(self, word: str) -> list[str]:
        return [
            word[: -len(ending)] + replacement
            for ending, replacements in self._endings_by_last_letter.get(word[-1:], ())
            if word.endswith(ending)
            for replacement in replacements
            if len(word) - len(ending) + len(replacement) >= SHORTEST_STEM
        ]

    @cached_property
    def _endings_by_last_letter(self) -> dict[str, list[tuple[str, list[str]]]]:
        table: dict[str, list[tuple[str, list[str]]]] = {}
        for ending, replacements in self.endings.items():
            table.setdefault(fold(ending)[-1], []).append((fold(ending), fold(replacements).split("|")))
        return table


@cache
def language_codes() -> tuple[str, ...]:
    """The codes of the languages that have a data file."""
    return tuple(sorted(path.stem for path in DATA_FOLDER.glob("*.yaml")))


@cache
def language(code: str) -> Language:
    """The language with this code, such as "en". An unknown one is refused."""
    if code not in language_codes():
        raise Refusal(f"Unknown language '{code}'. Use one of: {', '.join(language_codes())}.")
    # The base loaders keep "no" and "on" as words.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    return Language.model_validate(yaml.load((DATA_FOLDER / f"{code}.yaml").read_bytes(), loader))


def words(text: str, code: str | Language) -> list[str]:
    """The lemmas of the words in `text`, without its punctuation."""
    lemma = (language(code) if isinstance(code, str) else code).lemma
    return [word for word in map(lemma, TOKEN.findall(text)) if word not in MARKS]
