"""Reads how far a name goes from where it starts."""

import re
from functools import cache
from typing import NamedTuple

from mlcore.deidentify.dates import date_pattern
from mlcore.deidentify.lexicon import Word, is_first_name, is_surname
from mlcore.deidentify.passage import Found, Kind, ScannedText
from mlcore.deidentify.vocabulary import vocabulary

MOST_WORDS = 7

_LETTERS = r"[^\W\d_]{1,40}+"
_GAP = re.compile(r",? (?:Jr|Sr|II|III|IV)\.?,? (?=[(A-Z])| {1,2}|[_^]|(?<=\.)-?")
_COMMA = re.compile(r" ?[,/] ?")
# As in "Green MD, Alice".
_DEGREE_INSIDE = re.compile(r" (?:MD|DO|RN|NP), ")
_WRAP = re.compile(r" {0,2}\n {0,8}")
_LABEL_END = re.compile(r" ?:")
_LINE_END = re.compile(r" *(?:[\n,.]|\Z)")
_PHRASE_END = re.compile(r" *(?:[\n,.;()|/\t]|\Z)|  | [a-zα-ω\d]")


class Part(NamedTuple):
    """One word of a name. `start` takes in its particles, and `key` is the folded word without them."""

    start: int
    end: int
    key: str
    word: Word
    is_capitals: bool

    @property
    def is_initial(self) -> bool:
        return len(self.key.rstrip(".")) == 1


Run = list[Part]


@cache
def _pattern() -> re.Pattern[str]:
    word = rf"[^\W\d_]\.(?!\n|\Z)|{_LETTERS}(?:(?:-|'(?![sS]\b)){_LETTERS}){{0,4}}+(?![^\W_])"
    particles = rf"(?:{vocabulary().particle}|(?:al|el|bint?|abu)[- ]|i |'t ){{0,3}}"
    # A nickname stands in quotes or brackets.
    return re.compile(rf"(?:(\([\"“]?)|([\"'“]))?{particles}(?P<word>{word})(?(1)[\"”]?\)|(?(2)[\"'”]?))")


def read(
    passage: ScannedText,
    at: int,
    *,
    sure: int = 0,
    comma: bool = False,
    any_case: bool = False,
    is_expected: bool = False,
) -> Run:
    """The first `sure` words may be ordinary ones, as in "Mr. Small". With `comma`, the surname may lead.

    Where a name `is_expected`, a common word may open it, as in "Aurore Kerbrandec".
    """
    run = _read(passage, at, sure, comma, any_case)
    if not run and is_expected and len(longer := _read(passage, at, 1, comma, any_case)) > 1:
        first = longer[0]
        may_open = first.word == Word.COMMON or (_is_borne(first) and not vocabulary().is_ordinary(first.key))
        return longer if may_open and longer[1].word >= Word.EITHER else []
    return run


def _read(passage: ScannedText, at: int, sure: int, comma: bool, any_case: bool) -> Run:
    words, text = vocabulary(), passage.plain
    run: Run = []
    is_wrapped = False
    while len(run) < MOST_WORDS and (match := _pattern().match(text, at)):
        start, end = match.span("word")
        if not (any_case or text[start].isupper()):
            break
        key = passage.folded[start:end]
        word = Word.EITHER if len(key.rstrip(".")) == 1 else passage.word(start, end)
        part = Part(match.start(), match.end(), key, word, text[start:end].isupper())
        if _is_label(passage, part, start, run, sure) or not _belongs(passage, part, run, sure):
            break
        if is_wrapped and (word < Word.UNKNOWN or passage.is_eponym(start, end)):
            break
        run.append(part)
        gap, is_wrapped = _GAP.match(text, part.end), False
        if other := words.other_name.match(passage.folded, part.end):
            gap, sure, comma = other, len(run) + 1, True
            # "Née à Brest", and "born March 3".
            if not text[other.end() : other.end() + 1].isupper() or date_pattern().match(
                passage.folded, other.end()
            ):
                break
        elif comma and len(run) == 1 and (degree := _DEGREE_INSIDE.match(text, part.end)):
            gap, comma, sure = degree, False, 0
        elif words.after_a_name.match(text, part.end):
            break
        elif comma and len(run) <= 3 and (mark := _COMMA.match(text, part.end)):
            gap, comma, sure = mark, False, 0
        # A first name at the end of a line waits for its surname.
        elif len(run) == 1 and sure and (wrap := _WRAP.match(text, part.end)):
            gap, is_wrapped = wrap, True
        if not gap:
            break
        at = gap.end()
    return run


def _is_label(passage: ScannedText, part: Part, start: int, run: Run, sure: int) -> bool:
    cue = passage.cues.get(start)
    if _LABEL_END.match(passage.plain, part.end) and (
        len(run) > 1 or cue or (run and part.word < Word.UNKNOWN)
    ):
        return True
    if not cue or cue.end - cue.start == 1:
        return False
    # "Mrs. Nurse", and "Chi Nguyen".
    may_be_name = (
        (len(run) < sure and not run) or is_first_name(part.key) or part.key in vocabulary().also_names
    )
    return cue.role == "title" or not may_be_name


def _belongs(passage: ScannedText, part: Part, run: Run, sure: int) -> bool:
    words, text = vocabulary(), passage.plain
    ends_phrase = bool(_PHRASE_END.match(text, part.end))
    if part.is_initial:
        word_follows = text[part.end : part.end + 3].strip().istitle()
        return part.key not in words.grammar or word_follows or (bool(run) and ends_phrase)
    if len(run) < sure and (part.key not in words.grammar or part.key in words.also_names):
        return True
    if part.word >= Word.UNKNOWN:
        return True
    full = [it for it in run if not it.is_initial]
    # "Dr. Brannock ED".
    if part.is_capitals and len(part.key) < 4 and full and not full[-1].is_capitals and not sure:
        return False
    wants_surname = bool(run) and (not full or (len(full) == 1 and is_first_name(full[0].key)))
    if part.word == Word.EITHER:
        # In capitals, the next words of the sentence look the same.
        is_doubtful = part.is_capitals or words.is_listed(part.key)
        is_due = sure > 1 or (wants_surname and part.key not in words.grammar) or text[part.start] == "("
        return not run or not is_doubtful or ends_phrase or is_due or _name_follows(passage, part)
    if part.word == Word.COMMON and run and not passage.is_lower_case:
        # "KERBRANDEC Aurore", and "Aurore MARCHAND".
        if part.is_capitals:
            return ends_phrase and (sure > 1 or wants_surname or not full[-1].is_capitals)
        return len(full) <= 1 or (ends_phrase and len(full) <= 4) or _name_follows(passage, part)
    if not run or passage.is_lower_case or passage.is_eponym(part.start, part.end):
        return False
    # "John Foley". In "Min To", only the capital in mid-sentence tells.
    if _is_borne(part) and not words.is_ordinary(part.key):
        return len(full) <= 1
    is_small_word = len(part.key) <= 3 and part.key in words.grammar
    is_surname_due = wants_surname and len(part.key) <= 5 and not words.is_ordinary(part.key)
    is_closed = _LINE_END.match(text, part.end) or _name_follows(passage, part, Word.EITHER)
    return len(full) == 1 and not part.is_capitals and bool(is_closed) and (is_small_word or is_surname_due)


def _is_borne(part: Part) -> bool:
    """Whether people have this name, whatever else the word means."""
    return is_surname(part.key) or is_first_name(part.key) or part.key in vocabulary().eponyms


def _name_follows(passage: ScannedText, part: Part, weakest: Word = Word.UNKNOWN) -> bool:
    word = re.compile(r" ([A-ZΑ-Ω][^\W\d_]+)").match(passage.plain, part.end)
    return word is not None and passage.word(*word.span(1)) >= weakest


def found(run: Run) -> Found:
    return Found(run[0].start, run[-1].end, Kind.NAME)


def is_plausible(passage: ScannedText, run: Run, *, weakest: Word = Word.UNKNOWN) -> bool:
    """For where a name is expected: one word that can only be a name, or two that may be."""
    full = [part for part in run if not part.is_initial]
    if not full or passage.is_eponym(run[0].start, run[-1].end):
        return False
    return max(part.word for part in full) >= (Word.EITHER if len(run) > 1 else weakest)
