"""Notices reports in another language than the scheme's, in which its rules would find nothing."""

import re
from collections import Counter
from functools import cache

from mlcore.text.languages import language, language_codes
from mlcore.text.lexicon import lexicon
from mlcore.text.memory import remembered
from mlcore.text.tokens import fold

_WORD = re.compile(r"[^\W\d_]{2,}")
_SET_NAME = re.compile(r"<\w+>")
_LAST_LATIN = "\u024f"
_CHARACTERS_READ = 1500
# Of a long file, all the first reports are checked, and then one in so many.
_ALL_CHECKED, _THEN_EVERY = 5000, 50
_IDS_SHOWN = 3
_folded = remembered(fold)


@cache
def _vocabulary(code: str) -> frozenset[str]:
    """The words that the language's data files name."""
    known, details = language(code), lexicon(code)
    listed = [known.connectors, *known.cues.values(), *known.headings.values(), *details.values.values()]
    patterns = [*(it for each in listed for it in each), *known.sets.values(), *known.word_classes.values()]
    return frozenset(map(fold, _WORD.findall(_SET_NAME.sub(" ", " ".join(patterns)))))


def other_language(text: str, code: str) -> str | None:
    """The name of the known language that the text is most like, if that is clearly not `code`.

    Empty for a script that none of them uses.
    """
    words, own = set(map(_folded, _WORD.findall(text[:_CHARACTERS_READ]))), _vocabulary(code)
    held = words & own
    if 2 * len(held) >= len(words):
        return None
    leads = {}
    for other in language_codes():
        theirs = words & _vocabulary(other)
        if len(theirs - own) >= max(2 + 2 * len(held - theirs), len(words) / 8):
            leads[other] = len(theirs)
    if leads:
        return language(max(leads, key=leads.__getitem__)).name
    return "" if not held and 2 * sum(word[0] > _LAST_LATIN for word in words) > len(words) else None


class LanguageWatch:
    """Shown a file's reports one by one, it says how many are not in the language with this code."""

    def __init__(self, code: str) -> None:
        self._code, self._shown, self._checked = code, 0, 0
        self._names, self._ids = Counter[str](), list[str]()

    def see(self, report_id: str, text: str) -> None:
        self._shown += 1
        if self._shown <= _ALL_CHECKED or self._shown % _THEN_EVERY == 0:
            self._checked += 1
            if (name := other_language(text, self._code)) is not None:
                self._names[name] += 1
                self._ids.append(report_id)

    def warnings(self) -> list[str]:
        """One, or none."""
        if not self._ids:
            return []
        name = self._names.most_common(1)[0][0]
        return [
            f"Reports that seem to be in another language than the scheme's {language(self._code).name}"
            f"{name and f', most like {name}'}: {len(self._ids):,} of {self._checked:,} checked, such as "
            f"{', '.join(self._ids[:_IDS_SHOWN])}. "
            "The rules miss their findings: use a scheme in their language."
        ]
