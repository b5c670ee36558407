"""The cues, shapes and word lists in `data/`. All languages count at once, since archives mix them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from mlcore.text import fold

_NUMBER_WORDS = r"(?:number|nummer|numero|num|nr|n ?\.?[o°]|n|#|αριθμοσ|αρ)"
# A number before one of these is a measurement.
NO_UNIT = (
    r"(?![.,]\d)(?! ?(?i:[mcµμd]?m|[mdc]l|cc|[mkµμ]?g|hu|uh|[mcµμ]?gy|[mµμ]?sv|[mkg]?bq|kvp?|mas|ms|min|iu|ui"
    r"|[mk]?hz|χιλ|εκ)[23]?\b| ?[%°]| ?[x×] ?\d|[ -]?(?i:years?|yo|ans|anos|ar|jahre)\b)"
)


class _Plain(dict[int, str]):
    """For `str.translate`: one plain character for each character, so that offsets hold."""

    def __init__(self, *, keep_case: bool) -> None:
        super().__init__(dict.fromkeys(map(ord, "‐‑‒–—−"), "-"))
        self.keep_case = keep_case

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = fold(character)[:1] or character
        self[code] = plain.upper()[0] if self.keep_case and character.isupper() else plain
        return self[code]


_UNACCENTED, _FOLDED = _Plain(keep_case=True), _Plain(keep_case=False)


def unaccented(text: str) -> str:
    return text.translate(_UNACCENTED)


def folded(text: str) -> str:
    return text.translate(_FOLDED)


def _phrase(written: str) -> str:
    words = re.findall(r"\w+|#", folded(written))
    pattern = "[ ./_'()-]{0,3}".join(_NUMBER_WORDS if word == "#" else word for word in words)
    return pattern + r"(?:(?<=#)|(?![^\W\d_]))" + {".": r"\.?", ")": r"\)?"}.get(written[-1], "")


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


class CueLists:
    def __init__(self, by_language: dict[str, dict[str, Any]]) -> None:
        self._files = files = list(by_language.values())
        self.languages = tuple(by_language)
        self.languages_of_word: dict[str, list[str]] = {}
        for language, file in by_language.items():
            for word in set(folded(f"{file['grammar']} {file['clinical']}").split()):
                self.languages_of_word.setdefault(word, []).append(language)
        self.grammar = self._words("grammar")
        self._ordinary = self.grammar | self._words("clinical") | self._words("eponym after")
        self._clinical_endings = tuple(self._words("clinical endings"))
        self.eponyms = self._words("eponyms")
        self._medical = self._words("medical") | self.eponyms | self._words("things")
        self._medical |= {folded(phrase).split()[0] for phrase in self._entries("eponym before")}
        self.medical_shape = re.compile(
            f"{_either(self._words('medical stems'))}"
            f"|...{_either(self._words('medical endings'))}(?:e?s|en?|r|er)?$"
        )
        self.word_endings = {
            language: tuple(folded(file["word endings"]).split()) for language, file in by_language.items()
        }
        self.prefixes = self._words("prefixes")
        self.also_names = self._words("also names")
        self.weekdays = self._words("weekdays")
        self.message = re.compile(rf"\b{_either(self._words('messages'))}")
        self.calling = re.compile(rf"\b{_either(self._words('calling'))}")
        self.dwelling = re.compile(rf"\b{_either(self._words('dwelling'))}")
        self.towards = self._words("towards")
        self.conjunction = _either(self._words("and"))
        self.does = re.compile(rf"'s\b| {_either(self._words('a person does'))}\b")
        self.other_name = re.compile(rf",? \(?{_either(map(_phrase, self._entries('other name')))}:? ")
        self.card = _either(self._words("cards"))
        self.first_names = self._words("first names")
        self.name_columns = self._words("name columns")
        self.particles = self._words("particles")
        self.months = {
            name: number
            for file in files
            for number, month in enumerate(folded(file["months"]).split(), 1)
            for name in (month, month[:3], month[:4])
        }
        self.number_word = _NUMBER_WORDS
        self.particle = "(?i:{})".format(
            _either(re.escape(word) + ("" if word[-1] == "'" else " ") for word in sorted(self.particles))
        )
        self.cues = self._cues()
        self.before_a_name = self.towards | {
            folded(phrase).split()[-1].rstrip(".")
            for file in files
            for role in ("title", "name field", "signer", "staff")
            for phrase in file["cues"][role]
        }
        titles = sorted(map(unaccented, self._entries("doubtful titles")), key=len, reverse=True)
        self.doubtful_title = re.compile(rf"(?<![\w./-])(?<!\d ){_either(map(re.escape, titles))} ")
        self.after_a_name = re.compile(unaccented(_either(self._entries("after a name"))))
        self.eponym_before = re.compile(rf"\b{_either(map(_phrase, self._entries('eponym before')))} $")
        self.eponym_after = re.compile(
            rf"(?:'?s)?(?: [a-c\d])?[ -]{_either(self._words('eponym after') | self._words('things'))}s?\b"
        )
        self.shapes = {kind: self._shape(kind) for kind in ("id", "phone", "address")}

    def is_ordinary(self, word: str) -> bool:
        """Whether a folded word is among the most usual in reports.

        This and `first_names` decide which report ids get a key. If their lists changed, a file that is
        sent again would bring its reports under other ids. New words go under `medical` and `things`.
        """
        return word in self._ordinary or word.endswith(self._clinical_endings)

    def is_listed(self, word: str) -> bool:
        return self.is_ordinary(word) or word in self._medical or word in self.weekdays

    def _entries(self, key: str) -> list[str]:
        return [entry for file in self._files for entry in file.get(key, [])]

    def _words(self, key: str) -> frozenset[str]:
        return frozenset(word for file in self._files for word in folded(file.get(key, "")).split())

    def _cues(self) -> dict[str, list[tuple[re.Pattern[str], str]]]:
        """Each cue's pattern and role, under the letters that a word must start with to open it."""
        cues: dict[str, list[tuple[re.Pattern[str], str]]] = {}
        for file in self._files:
            for role, phrases in file["cues"].items():
                for phrase in phrases:
                    first = re.split(r"\W", folded(phrase))[0] or "n"
                    cues.setdefault(first[:3], []).append((re.compile(_phrase(phrase)), role))
        return cues

    def _shape(self, kind: str) -> re.Pattern[str]:
        pattern = unaccented(_either(shape for file in self._files for shape in file["shapes"].get(kind, [])))
        parts = {
            "<town>": r"(?:(?:,? |,?\n| - )(?:[A-Z]{1,2}-)?\d{4,5} <Word><Words>| (?:a|en|in|i) <Word>)",
            "<Words>": r"(?: (?:<particle>){0,2}<Word>(?! ?:)){0,3}",
            "<Word>": r"[A-ZΑ-Ω][^\W\d_]{0,30}+(?:['-][^\W\d_]{1,30}+){0,4}",
            "<word>": r"[^\W\d_]{1,30}+(?:['-][^\W\d_]{1,30}+){0,4}",
            "<stem>": r"[A-Za-z-]{1,30}?",
            "<particle>": self.particle,
        }
        for name, part in parts.items():
            pattern = pattern.replace(name, part)
        return re.compile(rf"(?<!\w)(?<!\d[.,/-]){pattern}(?!\w){NO_UNIT}")


@cache
def vocabulary() -> CueLists:
    paths = sorted(Path(__file__).with_name("data").glob("*.yaml"))
    return CueLists({path.stem: yaml.load(path.read_bytes(), yaml.BaseLoader) for path in paths})
