"""Words and marks, and the folding that hides how they were typed."""

import re
import unicodedata

Range = tuple[int, int]
Ranges = tuple[Range, ...]

_LETTER = r"[^\W_]"
# Combining accents, soft hyphens and zero-width marks belong to the word that they sit in.
_INSIDE = r"(?:[\u0300-\u036f\u00ad\u200b-\u200d][^\W_]{0,60}+)"
_APOSTROPHES = "'’‘´`"
# Words are remembered, so their length is bounded.
# An elided word keeps its apostrophe, which tells French "d'" from "D" for the right side.
WORD = rf"{_LETTER}{{1,80}}+(?:(?<=\d)[.,]\d{{1,9}}+)?{_INSIDE}{{0,12}}+(?:[{_APOSTROPHES}](?={_LETTER}))?"
MARKS = frozenset(",;:()/?+")
MARK = r"[,;:()/?+\u00b7\u0387]"
# Hyphens, full stops and quotes only part words.
TOKEN = re.compile(f"{WORD}|{MARK}")
# A form's box, ticked or empty. "(+)" and "(-)" are read in the same way.
BOX = re.compile(r"(?P<ticked>[\[(] ?[xX×✓✔+] ?[\])]|[☒☑■✓✔])|\[[ _-]{0,3}\]|\( ?[ _–−-] ?\)|[☐□❏]")
# Stands for a colon that only the layout shows. No report's text gives this token.
IMPLIED_COLON = "¦"

_PLAIN = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "·": ";"} | dict.fromkeys("\u00ad\u200b\u200c\u200d", "")
)
_STRAIGHT = str.maketrans(dict.fromkeys(_APOSTROPHES, "'"))


def fold(word: str) -> str:
    """Drop case, accents, final sigma, ligatures and the shape of apostrophes."""
    if word.isascii():
        return word.lower().replace("`", "'")
    letters = unicodedata.normalize("NFKD", word.translate(_STRAIGHT)).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN)
