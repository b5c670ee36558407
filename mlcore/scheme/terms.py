"""Checking a scheme's terms, and making one from words in a report."""

import re

from mlcore.errors import Refusal
from mlcore.text.patterns import MOST_WORDS, needs_a_word, parse
from mlcore.text.tokens import TOKEN

LONGEST_TERM = 2000
_REGULAR_EXPRESSION = re.compile(r"[\[\]{}\\^$?]|(?<!\.)\.[*+]")


def check_term(term: str) -> None:
    """Raise ValueError, naming the term and the cause, unless it follows the term syntax."""
    try:
        if len(term) > LONGEST_TERM:
            raise ValueError(f"it is over {LONGEST_TERM} characters long; split it into several terms")
        if sign := _REGULAR_EXPRESSION.search(term):
            raise ValueError(
                f"'{sign[0]}' has no meaning in a term, which is not a regular expression; "
                "use (a|b), (a|), * or ..."
            )
        if not needs_a_word(parse(term)):
            raise ValueError("it needs at least one word that is not optional")
    except ValueError as error:
        shown = term if len(term) <= 60 else f"{term[:60]}…"
        raise ValueError(f"the term '{shown}' cannot be used: {error}") from None


def literal_term(selection: str) -> str:
    """The term that matches words selected in a report, with nothing in them read as syntax."""
    # A term cannot name a bracket or a question mark, but it matches across them.
    text = " ".join(re.sub(r"[()|*\[\]{}\\^$?…]|\.{2,}|\.(?=\+)|['’](?![^\W_])", " ", selection).split())
    words = [token for token in TOKEN.finditer(text) if token[0][0].isalnum()]
    if not words:
        raise Refusal("The selection holds no word. Select the words that name the finding.")
    term = text[words[0].start() : words[-1].end()]
    if len(TOKEN.findall(term)) > MOST_WORDS or len(term) > LONGEST_TERM:
        raise Refusal(f"The selection is too long for a term. Select at most {MOST_WORDS} words.")
    return term.lower()
