"""Finds people's names. The less the words around it say, the less like a word of the language a name must be."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify.lexicon import Word, is_first_name, is_surname
from mlcore.deidentify.name_words import Run, read
from mlcore.deidentify.passage import Cue, Found, Kind, Passage
from mlcore.deidentify.vocabulary import vocabulary

# After a label: its colon, or the gap or dash that stands for one.
FIELD_MARK = re.compile(r"(?:\(s\))?\.?[ \t]{0,40}[:=|][ \t]{0,40}| {0,3}\t[ \t]{0,40}| - | {2,40}")
_SPACE = re.compile(r"[ \t]{0,4}")
_NEXT_LINE = re.compile(r",? {0,40}\n[ \t]{0,40}")
_CAPITALISED = re.compile(r"(?<![^\W_])(?<![\[-])[A-ZΑ-Ω][^\W\d_]{0,40}+")
_OPENS_LINE = re.compile(r"(?:^|[\n:|\t/]|  | - ) *\Z")
_ENDS_LINE = re.compile(r"[,.]? *(?:[\n|\t(]|\Z)|  | - |,? (?:on |le |el |am |d\. )?\d\d?[./:-]")


def find_names(passage: Passage, details: list[Found]) -> Iterator[Found]:
    """`details` are the other identifiers, beside which a name is likely."""
    runs = [_after_cue(passage, cue) for cue in passage.cues.values()]
    for run in [*runs, *_after_doubtful_titles(passage), *_unannounced(passage, details)]:
        for _ in range(6):
            if not run:
                break
            yield found(run)
            run = _next_in_list(passage, run)


def found(run: Run) -> Found:
    return Found(run[0].start, run[-1].end, Kind.NAME)


def is_plausible(passage: Passage, run: Run, *, weakest: Word = Word.UNKNOWN) -> bool:
    """For where a name is expected: one word that can only be a name, or two that may be."""
    full = [part for part in run if not part.is_initial]
    if not full or passage.is_eponym(run[0].start, run[-1].end):
        return False
    return max(part.word for part in full) >= (Word.EITHER if len(run) > 1 else weakest)


def _after_cue(passage: Passage, cue: Cue) -> Run:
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
        case "name field" | "signer" | "staff" | "person" | "person or place" if field or cue.role == "signer":
            return _field_value(passage, cue, at)
        # "Née" may bring a maiden name, but "born" brings a month.
        case "birth" if re.match(r"\w{0,12}\.? \d", text[at : at + 16]):
            return []
        case "staff" | "person" | "person or place" | "birth" | "name field":
            return _in_running_text(passage, cue, at)
    return []


def _is_unit(text: str, cue: Cue) -> bool:
    return (
        text[cue.start : cue.end].startswith("ms")
        and text[max(cue.start - 2, 0) : cue.start].strip().isdigit()
    )


def _after_title(passage: Passage, cue: Cue, at: int) -> Run:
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
        return run if is_plausible(passage, run, weakest=Word.EITHER) and _fits(run) else []
    word = re.compile(r"\w*").match(passage.plain, at)
    return run or (read(passage, at, sure=1) if word and passage.word(*word.span()) == Word.COMMON else [])


def _fits(run: Run) -> bool:
    """After "MS." a word in small letters starts a sentence, unless it can only be a name."""
    if run[0].is_capitals:
        return not vocabulary().is_listed(run[0].key)
    return run[0].word == Word.NAME or (len(run) > 1 and run[0].word == Word.UNKNOWN)


def _field_value(passage: Passage, cue: Cue, at: int) -> Run:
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
        return run if Word.NAME in kinds[:1] or kinds == [Word.UNKNOWN] * 2 else []
    # What follows "Patient:" or "Mother:" is as often their state.
    weakest = Word.UNKNOWN if cue.role == "person" else Word.EITHER
    return run if is_plausible(passage, run, weakest=weakest) else []


def _in_running_text(passage: Passage, cue: Cue, at: int) -> Run:
    """Not "médico de Familia", "patient BRCA" or "mother IgG"."""
    run = read(passage, at)
    if not run or not passage.plain[at].isupper():
        return []
    is_loud = run[0].is_capitals or (cue.role != "staff" and vocabulary().is_listed(run[0].key))
    is_mixed = len(run) == 1 and not (run[0].is_capitals or passage.plain[at + 1].islower())
    weakest = Word.UNKNOWN if is_loud else Word.EITHER
    if is_loud and max(part.word for part in run) < Word.UNKNOWN:
        return []
    return run if is_plausible(passage, run, weakest=weakest) and not is_mixed and run[0].end > at + 2 else []


def _after_doubtful_titles(passage: Passage) -> Iterator[Run]:
    for title in vocabulary().doubtful_title.finditer(passage.plain):
        is_word = len(title[0].rstrip(". ")) > 2 and not title[0].isupper()
        run = read(passage, title.end())
        if not run and (word := re.compile(r"\w+").match(passage.plain, title.end())):
            is_common = passage.word(*word.span()) == Word.COMMON and (is_word or word[0].isupper())
            run = read(passage, title.end(), sure=1) if is_common and not title[0][1].isupper() else []
        if (
            run
            and not passage.is_eponym(run[0].start, run[-1].end)
            # "MR. SMITH", but not "on MR. Lungs are clear".
            and (not title[0][1].isupper() or _fits(run))
        ):
            yield run


@cache
def _list_gap() -> re.Pattern[str]:
    return re.compile(rf",? (?:{vocabulary().conjunction}|&) |, | ?/ ?|; | {3,40}|\t")


def _next_in_list(passage: Passage, run: Run) -> Run:
    """As in "Drs. Abara, Lindgren and Shah"."""
    gap = _list_gap().match(passage.folded, run[-1].end)
    following = read(passage, gap.end()) if gap else []
    # Two signatures side by side.
    if len(following) > 1 and following[0].is_initial and run[0].is_initial:
        return following
    is_surely_one = following and is_surname(following[0].key) and not following[0].is_capitals
    weakest = Word.EITHER if is_surely_one else Word.UNKNOWN
    return following if is_plausible(passage, following, weakest=weakest) else []


def _unannounced(passage: Passage, details: list[Found]) -> Iterator[Run]:
    words, reached = vocabulary(), 0
    edges = {at for one in details for at in range(one.start - 40, one.end + 40)}
    for capital in _CAPITALISED.finditer(passage.plain):
        key = passage.folded[capital.start() : capital.end()]
        is_title = len(key) > 2 and words.doubtful_title.match(passage.plain, capital.start())
        is_ordinary = len(key) > 1 and words.is_listed(key) and key not in words.also_names
        if capital.start() < reached or is_title or is_ordinary:
            continue
        run = read(passage, capital.start(), comma=True, is_expected=_may_lead(passage, capital))
        if run and (_is_introduced(passage, run) or _stands_as_a_name(passage, run, run[0].start in edges)):
            reached = run[-1].end
            yield run


def _may_lead(passage: Passage, capital: re.Match[str]) -> bool:
    """A common word before a name is its first name, unless it owes its capital to something else."""
    before = passage.word_before(capital.start())
    is_addressed = before in vocabulary().towards and capital[0].istitle()
    return capital.start() not in passage.cues and is_addressed


def _is_introduced(passage: Passage, run: Run) -> bool:
    """By a degree, an age or a birth date behind it."""
    end = run[-1].end
    birth = passage.cues.get(end + 1) or passage.cues.get(end + 2)
    return (len(run) > 1 or run[0].word >= Word.UNKNOWN) and bool(
        vocabulary().after_a_name.match(passage.plain, end)
        or (birth and birth.role == "birth" and "." not in passage.plain[end : birth.start])
    )


def _stands_as_a_name(passage: Passage, run: Run, is_near_identifier: bool) -> bool:
    words, text, start, end = vocabulary(), passage.plain, run[0].start, run[-1].end
    if not is_plausible(passage, run, weakest=Word.EITHER):
        return False
    full = [part for part in run if not part.is_initial]
    strong = sum(part.word >= Word.UNKNOWN for part in full)
    before, is_capitals = passage.word_before(start), all(part.is_capitals for part in full)
    opens, closes = passage.sentence(start, end)
    is_addressed = before in words.towards or bool(before and words.message.match(before))
    acts = bool(words.does.match(passage.folded, end) or words.message.match(passage.folded, end + 1))
    if words.message.search(passage.folded, opens, closes):
        is_known = len(full) > 1 or is_surname(full[0].key) or is_first_name(full[0].key)
        is_title_case = not is_capitals and (strong or is_known) and not words.is_listed(full[-1].key)
        if (is_addressed and (strong or is_title_case)) or (acts and (strong or (len(full) > 1 and not is_capitals))):
            return True
        # "PA Brannock".
        if is_title_case and re.search(r"\b[A-Z]{2,4} \Z", text[max(start - 5, 0) : start]):
            return True
    if len(run) == 1:
        # An eponym is a surname.
        is_given = run[0].word == Word.NAME and is_first_name(run[0].key) and not is_surname(run[0].key)
        return is_given and not is_capitals and len(run[0].key) > 3 and (bool(before) or acts)
    if _is_first_and_last(full, is_capitals, before):
        return True
    is_alone = _OPENS_LINE.search(text[max(start - 12, 0) : start]) and _ENDS_LINE.match(text, end)
    if is_alone or is_near_identifier:
        is_pair = len(full) > 1 and not is_capitals and not any(words.is_listed(part.key) for part in full)
        has_surname = any(is_surname(part.key) and not words.is_listed(part.key) for part in full)
        is_signed = run[0].is_initial and has_surname and not is_capitals
        return bool(strong) or is_signed or (is_pair and min(it.word for it in full) >= Word.EITHER and has_surname)
    # "Cisplatino y Gemcitabina" is a list.
    if re.search(r"[,/(]| (?:y|i|de) ", text[start:end]):
        return False
    return strong > 1 or (strong == 1 and len(full) > 1 and not is_capitals and (bool(before) or acts))


def _is_first_and_last(full: Run, is_capitals: bool, before: str) -> bool:
    """In either order."""
    first_names = [part for part in full if is_first_name(part.key.split("-")[0])]
    if len(full) < 2 or not first_names:
        return False
    if any(part.key.split("-")[0] in vocabulary().first_names and part.word == Word.NAME for part in full):
        return True
    has_surname = any(is_surname(part.key) or part.word >= Word.UNKNOWN for part in full if part != first_names[0])
    is_sure = first_names[0].word == Word.NAME or (bool(before) and not is_capitals)
    return has_surname and is_sure


def likely_names(passage: Passage) -> Iterator[Found]:
    """Capitalised words that are not in the language, whether or not anything says that they are names."""
    for capital in _CAPITALISED.finditer(passage.plain):
        if (
            len(capital[0]) > 1
            and capital.start() not in passage.cues
            and passage.word(*capital.span()) >= Word.UNKNOWN
            and not passage.is_eponym(*capital.span())
        ):
            yield Found(*capital.span(), Kind.NAME)
