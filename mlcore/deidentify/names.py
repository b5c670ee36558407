"""Finds people's names. The less its cue says, the less like a word of the language a name must be."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify.bare_names import find_unannounced
from mlcore.deidentify.lexicon import LONGEST_ABBREVIATION, Word, is_first_name, is_surname
from mlcore.deidentify.name_words import Run, found, is_plausible, read
from mlcore.deidentify.passage import Found, Marker, ScannedText
from mlcore.deidentify.vocabulary import vocabulary

LONGEST_LIST = 6

# After a label: its colon, or the gap or dash that stands for one.
FIELD_MARK = re.compile(r"(?:\(s\))?[.\"]?[ \t]{0,40}[:=|][ \t]{0,40}\"?| {0,3}\t[ \t]{0,40}| - | {2,40}")
_SPACE = re.compile(r"[ \t]{0,4}")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_NEXT_LINE = re.compile(r",? {0,40}\n[ \t]{0,40}")


def find_names(passage: ScannedText, details: list[Found]) -> Iterator[Found]:
    runs = [_after_cue(passage, cue) for cue in passage.cues.values()]
    for run in [*runs, *_after_doubtful_titles(passage), *find_unannounced(passage, details)]:
        for _ in range(LONGEST_LIST):
            if not run:
                break
            yield found(run)
            run = _next_in_list(passage, run)


def _after_cue(passage: ScannedText, cue: Marker) -> Run:
    text = passage.plain
    field = FIELD_MARK.match(text, cue.end)
    space = field or _SPACE.match(text, cue.end)
    at = space.end() if space else cue.end
    match cue.role:
        case "title" if not _is_unit(text, cue):
            return _after_title(passage, cue, at)
        # "Quadrant interne", as against "l'interne".
        case "person or place" if passage.word_before(cue.start) not in {"", "l", *vocabulary().grammar}:
            return []
        case "person or place" if text[cue.start - 1 : cue.start] == "-":
            return []
        case "name field" | "signer" | "staff" | "person" | "person or place" if (
            field or cue.role == "signer"
        ):
            return _field_value(passage, cue, at)
        # "Née" may bring a maiden name, but "born" brings a month.
        case "birth" if re.match(r"\w{0,12}\.? \d", text[at : at + 16]):
            return []
        case "staff" | "person" | "person or place" | "birth" | "name field":
            return _in_running_text(passage, cue, at)
    return []


def _is_unit(text: str, cue: Marker) -> bool:
    return (
        text[cue.start : cue.end].startswith("ms")
        and text[max(cue.start - 2, 0) : cue.start].strip().isdigit()
    )


def _after_title(passage: ScannedText, cue: Marker, at: int) -> Run:
    title = passage.plain[cue.start : cue.end]
    if line := _NEXT_LINE.match(passage.plain, at):
        run = read(passage, line.end())
        # "Told the doctor.", and then a new line.
        is_cut_off = title[0].isupper() and title.rstrip(".") not in ("MR", "MS")
        return run if is_plausible(passage, run, weakest=Word.EITHER if is_cut_off else Word.NAME) else []
    if passage.plain[at : at + 1].islower() and not (run := read(passage, at, sure=1)):
        run = read(passage, at, any_case=True)[:2]
        is_typed_small = passage.is_lower_case or is_plausible(passage, run[:1])
        return run if is_typed_small else []
    if not title.isupper():
        return read(passage, at, sure=1)
    run = read(passage, at)
    # "MR" and "MS" are also a scan, a leaking valve and a disease.
    if title.rstrip(".") in ("MR", "MS"):
        return run if is_plausible(passage, run, weakest=Word.EITHER) and _fits(passage, run) else []
    word = re.compile(r"\w*").match(passage.plain, at)
    # In capitals, a short name looks like an abbreviation.
    is_short = (
        word and 2 < len(word[0]) <= LONGEST_ABBREVIATION and not vocabulary().is_listed(word[0].lower())
    )
    may_be_name = is_short or (word and passage.word(*word.span()) == Word.COMMON)
    return run or (read(passage, at, sure=1) if may_be_name else [])


def _fits(passage: ScannedText, run: Run) -> bool:
    """After "MS." a word in small letters starts a sentence, unless it can only be a name."""
    if run[0].is_capitals:
        return not vocabulary().is_listed(run[0].key)
    # "Relapsing MS.", as against "seen by MS."
    before = passage.word_before(passage.plain.rfind("M", max(run[0].start - 9, 0), run[0].start))
    if len(run) == 1 and before and before not in vocabulary().towards:
        return False
    return run[0].word == Word.NAME or (len(run) > 1 and run[0].word == Word.UNKNOWN)


def _field_value(passage: ScannedText, cue: Marker, at: int) -> Run:
    is_name_field = cue.role == "name field"
    if line := _NEXT_LINE.match(passage.plain, at):
        run = read(passage, line.end(), comma=True, is_expected=True)
        return run if is_plausible(passage, run) else []
    is_typed_small = passage.plain[at : at + 1].islower()
    if is_name_field:
        return read(passage, at, sure=2, comma=True, any_case=is_typed_small)
    run = read(passage, at, comma=True, is_expected=True)
    if not run and is_typed_small:
        run = read(passage, at, any_case=True)[:2]
        kinds = [part.word for part in run]
        is_login = (
            kinds == [Word.UNKNOWN]
            and cue.role != "person"
            and passage.plain[run[0].end : run[0].end + 1] in "\n"
        )
        return run if Word.NAME in kinds[:1] or kinds == [Word.UNKNOWN] * 2 or is_login else []
    # What follows "Patient:" or "Mother:" is as often their state.
    weakest = Word.UNKNOWN if cue.role == "person" else Word.EITHER
    # "Radiographer: Best possible images."
    going_on = _NEXT_WORD.match(passage.plain, run[0].end) if len(run) == 1 else None
    if going_on and going_on[1] not in vocabulary().grammar:
        weakest = Word.UNKNOWN
    has_initials = len(run) > 1 and run[0].key.endswith(".") and cue.role != "person"
    return run if has_initials or is_plausible(passage, run, weakest=weakest) else []


def _in_running_text(passage: ScannedText, cue: Marker, at: int) -> Run:
    """Not "médico de Familia", "patient BRCA" or "mother IgG"."""
    if passage.is_lower_case:
        run = read(passage, at, any_case=True)[:2]
        return run if run and run[0].word == Word.NAME and is_plausible(passage, run) else []
    run = read(passage, at, is_expected=True)
    if not run or not passage.plain[at].isupper():
        return []
    is_loud = run[0].is_capitals or (cue.role != "staff" and vocabulary().is_listed(run[0].key))
    is_mixed = len(run) == 1 and not (run[0].is_capitals or passage.plain[at + 1].islower())
    weakest = Word.UNKNOWN if is_loud else Word.EITHER
    if is_loud and max(part.word for part in run) < Word.UNKNOWN:
        return []
    return run if is_plausible(passage, run, weakest=weakest) and not is_mixed and run[0].end > at + 2 else []


def _after_doubtful_titles(passage: ScannedText) -> Iterator[Run]:
    for title in vocabulary().doubtful_title.finditer(passage.plain):
        is_word = len(title[0].rstrip(". ")) > 2 and not title[0].isupper()
        run = read(passage, title.end())
        if not run and (word := re.compile(r"\w+").match(passage.plain, title.end())):
            is_common = passage.word(*word.span()) == Word.COMMON and (is_word or word[0].isupper())
            run = read(passage, title.end(), sure=1) if is_common and not title[0][1].isupper() else []
        if (
            any(not part.is_initial for part in run)
            and not passage.is_eponym(run[0].start, run[-1].end)
            # "MR. SMITH", but not "on MR. Lungs are clear".
            and (not title[0][1].isupper() or _fits(passage, run))
        ):
            yield run


@cache
def _list_gap() -> re.Pattern[str]:
    return re.compile(rf",? (?:{vocabulary().conjunction}|&) |, | ?/ ?|; | {{3,40}}|\t")


def _next_in_list(passage: ScannedText, run: Run) -> Run:
    """As in "Drs. Abara, Lindgren and Shah"."""
    if vocabulary().after_a_name.match(passage.plain, run[-1].end):
        return []
    gap = _list_gap().match(passage.folded, run[-1].end)
    following = read(passage, gap.end()) if gap else []
    # Two signatures side by side.
    if len(following) > 1 and following[0].is_initial and run[0].is_initial:
        return following
    key = following[0].key if following and not following[0].is_capitals else ""
    is_given = is_first_name(key) and not vocabulary().is_listed(key) and key not in vocabulary().months
    is_surely_one = is_surname(key) or is_given
    weakest = Word.EITHER if is_surely_one else Word.UNKNOWN
    return following if is_plausible(passage, following, weakest=weakest) else []
