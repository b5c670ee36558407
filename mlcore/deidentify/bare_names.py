"""Finds names that no title or label announces, by their words and by where they stand."""

import re
from collections.abc import Iterable, Iterator

from mlcore.deidentify.dates import date_pattern
from mlcore.deidentify.lexicon import Word, is_first_name, is_surname
from mlcore.deidentify.name_words import Run, is_plausible, read
from mlcore.deidentify.passage import Found, Kind, ScannedText
from mlcore.deidentify.vocabulary import vocabulary
from mlcore.text import Range

# In characters, between a name and a word such as "telephoned".
MESSAGE_REACH = 60

_CAPITALISED = re.compile(r"(?<![^\W_])(?<![\[-])[A-ZΑ-Ω][^\W\d_]{0,40}+")
_LINE = re.compile(r"\S[^\n]*\S")
_OPENS_LINE = re.compile(r"(?:^|[\n:|\t/]|  | - ) *\Z")
_LABEL = re.compile(r"(\w+) ?: *\Z")
_ENDS_LINE = re.compile(r"[,.]? *(?:[\n|\t(]|\Z)|  | - |,? (?:on |le |el |am |d\. )?\d\d?[./:-]")


def find_unannounced(passage: ScannedText, details: list[Found]) -> Iterator[Run]:
    """`details` are the other identifiers, beside which a name is likely."""
    words, reached = vocabulary(), 0
    edges = {at for one in details for at in range(one.start - 40, one.end + 40)}
    for capital in _CAPITALISED.finditer(passage.plain):
        key = passage.folded[capital.start() : capital.end()]
        is_ordinary = len(key) > 1 and words.is_listed(key) and key not in words.also_names
        if capital.start() < reached or (is_ordinary and not is_first_name(key) and key not in words.eponyms):
            continue
        if key in words.months and date_pattern().match(passage.folded, capital.start()):
            continue
        if len(key) > 2 and words.doubtful_title.match(passage.plain, capital.start()):
            continue
        run = read(passage, capital.start(), comma=True, is_expected=_may_lead(passage, capital))
        if run and (_is_introduced(passage, run) or _is_likely(passage, run, run[0].start in edges)):
            reached = run[-1].end
            yield run
        elif run and passage.is_eponym(run[0].start, run[-1].end):
            reached = run[-1].end


def _may_lead(passage: ScannedText, capital: re.Match[str]) -> bool:
    """A common word before a name is its first name, unless it owes its capital to something else."""
    before = passage.word_before(capital.start())
    is_addressed = before in vocabulary().towards and capital[0].istitle()
    return capital.start() not in passage.cues and is_addressed


def _is_introduced(passage: ScannedText, run: Run) -> bool:
    """By a degree, an age or a birth date behind it."""
    end = run[-1].end
    birth = passage.cues.get(end + 1) or passage.cues.get(end + 2)
    # Not "Niño de 5 años", where the capital opens the sentence.
    is_borne = is_surname(run[0].key) and not vocabulary().is_listed(run[0].key)
    is_name = run[0].word >= Word.UNKNOWN or (is_borne and bool(passage.word_before(run[0].start)))
    return (len(run) > 1 or is_name) and bool(
        vocabulary().after_a_name.match(passage.plain, end)
        or (birth and birth.role == "birth" and "." not in passage.plain[end : birth.start])
    )


def _is_likely(passage: ScannedText, run: Run, is_near_identifier: bool) -> bool:
    return is_plausible(passage, run, weakest=Word.EITHER) and (
        _is_told(passage, run) or _stands_as_a_name(passage, run, is_near_identifier)
    )


def _is_told(passage: ScannedText, run: Run) -> bool:
    """Someone whom a message went to or came from."""
    words, start, end = vocabulary(), run[0].start, run[-1].end
    full = [part for part in run if not part.is_initial]
    is_known = len(full) > 1 or is_surname(full[0].key) or is_first_name(full[0].key)
    is_title_case = not all(part.is_capitals for part in full) and not words.is_listed(full[-1].key)
    if not (any(part.word >= Word.UNKNOWN for part in full) or (is_title_case and is_known)):
        return False
    opens, closes = passage.sentence(start, end)
    if words.message.search(passage.folded, max(opens, start - MESSAGE_REACH), start):
        before = passage.word_before(start)
        # "PA Brannock".
        has_role = is_title_case and re.search(r"\b[A-Z]{2,4} \Z", passage.plain[max(start - 5, 0) : start])
        if before in words.towards or words.message.match(before) or has_role:
            return True
    is_subject = _acts(passage, run) or (start == opens and is_known and run[-1].word == Word.NAME)
    return is_subject and bool(words.message.search(passage.folded, end, min(closes, end + MESSAGE_REACH)))


def _acts(passage: ScannedText, run: Run) -> bool:
    words, end = vocabulary(), run[-1].end
    return bool(words.does.match(passage.folded, end) or words.message.match(passage.folded, end + 1))


def _stands_as_a_name(passage: ScannedText, run: Run, is_near_identifier: bool) -> bool:
    words, text, start, end = vocabulary(), passage.plain, run[0].start, run[-1].end
    full = [part for part in run if not part.is_initial]
    strong = sum(part.word >= Word.UNKNOWN for part in full)
    before, is_capitals = passage.word_before(start), all(part.is_capitals for part in full)
    # "Second read: Halloran", but not "Scanner: Somatom Flash".
    label = _LABEL.search(passage.folded, max(start - 30, 0), start)
    is_a_thing = label and words.is_listed(label[1]) and not is_near_identifier
    if len(run) == 1:
        if label and not is_a_thing and run[0].word == Word.NAME and is_surname(run[0].key):
            return bool(re.match(r"[.\n]|\Z", text[end : end + 1]))
        # An eponym is a surname, or follows "de".
        is_given = run[0].word == Word.NAME and is_first_name(run[0].key) and not is_surname(run[0].key)
        is_in_sentence = (before and before not in words.particles) or _acts(passage, run)
        return bool(is_given and is_in_sentence and not is_capitals and len(run[0].key) > 3)
    if _is_first_and_last(full, not is_capitals and bool(before or _acts(passage, run))):
        return True
    # Not "Septrim Forte".
    are_names = all(
        part.word >= Word.UNKNOWN or is_surname(part.key) or is_first_name(part.key) for part in full
    )
    is_alone = _OPENS_LINE.search(text[max(start - 12, 0) : start]) and _ENDS_LINE.match(text, end)
    if is_alone or is_near_identifier:
        is_plain = any(part.is_capitals or words.is_listed(part.key) for part in full)
        if strong:
            return are_names or not is_a_thing
        return are_names and (is_near_identifier or not is_plain)
    # "Cisplatino y Gemcitabina" is a list, and "Lantus Solostar 20" a dose.
    if re.search(r"[,/(]| (?:y|i|e|de) ", passage.folded[start:end]) or re.match(r" \d", text[end : end + 2]):
        return False
    if is_capitals:
        has_a_name = any(part.word == Word.NAME for part in full)
        is_pair = (
            has_a_name and are_names and len(full) > 1 and not any(words.is_listed(it.key) for it in full)
        )
        return is_pair or (strong > 1 and (has_a_name or _acts(passage, run)))
    return strong > 1 or (
        strong == 1 and len(full) > 1 and are_names and (bool(before) or _acts(passage, run))
    )


def _is_first_and_last(full: Run, is_in_sentence: bool) -> bool:
    """In either order."""
    first_names = [part for part in full if is_first_name(part.key.split("-")[0])]
    if len(full) < 2 or not first_names:
        return False
    if any(part.key.split("-")[0] in vocabulary().first_names and part.word == Word.NAME for part in full):
        return True
    has_surname = any(
        is_surname(part.key) or part.word >= Word.UNKNOWN for part in full if part != first_names[0]
    )
    is_sure = first_names[0].word == Word.NAME or is_in_sentence
    return has_surname and is_sure


def believed(passage: ScannedText, marked: Iterable[Range]) -> Iterator[Found]:
    """A model that learned from news takes eponyms for people, and runs on into the next line."""
    for span in (line.span() for whole in marked for line in _LINE.finditer(passage.plain, *whole)):
        words = [passage.word(*it.span()) for it in _CAPITALISED.finditer(passage.plain, *span)]
        weakest = Word.EITHER if len(words) > 1 or passage.word_before(span[0]) else Word.NAME
        if max(words, default=Word.NO_NAME) >= weakest and not passage.is_eponym(*span):
            yield Found(*span, Kind.NAME)


def likely_names(passage: ScannedText) -> Iterator[Found]:
    """Capitalised words that are not in the language, or are also names and do not open a sentence."""
    for capital in _CAPITALISED.finditer(passage.plain):
        start, end = capital.span()
        is_marked = capital[0].istitle() and passage.word_before(start)
        is_known = is_marked and (is_surname(capital[0].lower()) or is_first_name(capital[0].lower()))
        if (
            len(capital[0]) > 1
            and start not in passage.cues
            and passage.word(start, end) >= (Word.EITHER if is_known else Word.UNKNOWN)
            and not passage.is_eponym(start, end)
        ):
            yield Found(start, end, Kind.NAME)
