"""Finds people's names by what stands around them. A capital alone proves nothing: eponyms have one too."""

import re
from collections.abc import Iterator
from functools import cache

from mlcore.deidentify.passage import Cue, Found, Kind, Passage
from mlcore.deidentify.vocabulary import folded, vocabulary

MOST_WORDS = 6

# A name's words. Group 1 of each leaves out its particles.
Run = list[re.Match[str]]

_LETTERS = r"[^\W\d_]{1,40}+"
# After a label: its colon, or the gap or dash that stands for one.
FIELD_MARK = re.compile(r"(?:\(s\))?\.?[ \t]{0,40}[:=|][ \t]{0,40}| {0,3}\t[ \t]{0,40}| - | {2,40}")
_SPACE = re.compile(r"[ \t]{0,4}")
_NEXT_LINE = re.compile(r",?\n[ \t]{0,40}")
_GAP = re.compile(r" {1,2}|[_^]|(?<=\.)-?")
_COMMA = re.compile(r" ?[,/] ?")
_LABEL_END = re.compile(r" ?:")
_TWO_CAPITALS = re.compile(
    r"(?<![^\W_])(?<!['-])[A-ZΑ-Ω](?=[\w'-]{0,40}+[.,]? ?(?:[a-z]{1,3} ){0,2}[A-ZΑ-Ω])"
)


@cache
def _word() -> re.Pattern[str]:
    word = rf"[^\W\d_]\.|{_LETTERS}(?:(?:-|'(?![sS]\b)){_LETTERS}){{0,4}}+(?![^\W_])"
    return re.compile(rf"[\"']?(?:{vocabulary().particle}){{0,3}}({word})\"?")


def find_names(passage: Passage) -> Iterator[Found]:
    runs = [_after_cue(passage, cue) for cue in passage.cues.values()]
    for run in [*runs, *_after_doubtful_titles(passage), *_unannounced(passage)]:
        if run:
            yield Found(run[0].start(), run[-1].end(), Kind.NAME)


def _read(passage: Passage, at: int, *, sure: int = 0, comma: bool = False, any_case: bool = False) -> Run:
    """The words of a name that starts here. The first `sure` may be ordinary words, as in "Mr. Small"."""
    words, text = vocabulary(), passage.plain
    run: Run = []
    while len(run) < MOST_WORDS and (match := _word().match(text, at)):
        word, key = match[1], passage.folded[match.start(1) : match.end(1)]
        is_initial = len(word.rstrip(".")) == 1
        trusted = len(run) < sure and key not in words.grammar
        cue = passage.cues.get(match.start(1))
        if (
            not (any_case or word[0].isupper())
            or (words.is_ordinary(key) and not trusted and not (is_initial and _word_follows(text, match)))
            or (cue and cue.end - cue.start > 1 and not (trusted and not run and cue.role != "title"))
            or (_LABEL_END.match(text, match.end()) and (len(run) > 1 or cue))
        ):
            break
        run.append(match)
        if key in words.first_names and not word.isupper():
            sure = max(sure, 2)
        gap = _GAP.match(text, match.end())
        if comma and len(run) <= 2 and (mark := _COMMA.match(text, match.end())):
            gap, comma, sure = mark, False, 0
        if not gap or words.after_a_name.match(text, match.end()):
            break
        at = gap.end()
    return run


def _word_follows(text: str, match: re.Match[str]) -> bool:
    return text[match.end() : match.end() + 3].strip().istitle()


def _after_cue(passage: Passage, cue: Cue) -> Run:
    text = passage.plain
    field = FIELD_MARK.match(text, cue.end)
    space = field or _SPACE.match(text, cue.end)
    at = space.end() if space else cue.end
    match cue.role:
        case "title" if not _is_unit(text, cue):
            if passage.is_lower_case:
                return _read(passage, at, any_case=True)[:2]
            return _read(passage, at, sure=int(not text[cue.start : cue.end].isupper()))
        case "name field" | "signer" | "person" if field or cue.role == "signer":
            return _field_value(passage, cue, at)
        # "Née" may bring a maiden name, but "born" brings a month.
        case "birth" if re.match(r"\w{0,12}\.? \d", text[at : at + 16]):
            return []
        case "person" | "birth" | "name field" if not text[cue.start : cue.end].isupper():
            return _in_running_text(passage, at)
    return []


def _is_unit(text: str, cue: Cue) -> bool:
    return (
        text[cue.start : cue.end].startswith("ms")
        and text[max(cue.start - 2, 0) : cue.start].strip().isdigit()
    )


def _field_value(passage: Passage, cue: Cue, at: int) -> Run:
    is_name_field = cue.role == "name field"
    if line := _NEXT_LINE.match(passage.plain, at):
        run = _read(passage, line.end(), comma=True)
        return run if len(run) > 1 or is_name_field else []
    if is_name_field:
        return _read(passage, at, sure=2, comma=True, any_case=passage.plain[at : at + 1].islower())
    typed_small = _read(passage, at, any_case=True)[:2]
    if typed_small and typed_small[0][1] in vocabulary().first_names:
        return typed_small
    return _read(passage, at, comma=True)


def _in_running_text(passage: Passage, at: int) -> Run:
    """Not "médico de Familia", "patient BRCA" or "mother IgG"."""
    run = _read(passage, at)
    if not run or run[0].start(1) > at or passage.is_eponym(at, run[-1].end()):
        return []
    word = run[0][1]
    return run if len(run) > 1 or len(word) > (2 if word.istitle() else 4) else []


def _after_doubtful_titles(passage: Passage) -> Iterator[Run]:
    for title in vocabulary().doubtful_title.finditer(passage.plain):
        run = _read(passage, title.end())
        if (
            run
            and run[0][1].lower() not in vocabulary().eponyms
            and not passage.is_eponym(run[0].start(), run[-1].end())
            # "MR. SMITH", but not "on MR. Lungs are clear".
            and (run[0][1].isupper() or not title[0][1].isupper())
        ):
            yield run


def _unannounced(passage: Passage) -> Iterator[Run]:
    """Two words or more, with a common first name among them or a degree, an age or a birth date behind."""
    words, reached = vocabulary(), 0
    for capital in _TWO_CAPITALS.finditer(passage.plain):
        if capital.start() < reached or len(run := _read(passage, capital.start(), comma=True)) < 2:
            continue
        start, end = run[0].start(), run[-1].end()
        keys = [folded(match[1]).split("-")[0] for match in run if len(match[1]) > 3 or match[1].istitle()]
        birth = passage.cues.get(end + 1) or passage.cues.get(end + 2)
        introduced = words.after_a_name.match(passage.plain, end) or (
            birth and birth.role == "birth" and "." not in passage.plain[end : birth.start]
        )
        if introduced or (words.first_names.intersection(keys) and not passage.is_eponym(start, end)):
            reached = end
            yield run
