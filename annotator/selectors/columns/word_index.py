"""Where each word stands in a block's folded texts. It finds just what a look for the substring would.

A word is whatever lies between two spaces. A block's distinct words are few, so they are searched as one
string, and any part of a word is found, however short. A phrase is words that follow each other.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Q

from annotator.models import SearchText
from annotator.storage import stamps
from annotator.storage.blocks import Array, Block, Contents, Derived
from annotator.storage.coded import Coded
from mlcore.annotation import Mask, Rows

# With more words than this, it is quicker to read all the positions than each word's.
_FEW_WORDS = 100


def _index(_owner: int, span: tuple[int, int]) -> Contents:
    rows = list(SearchText.objects.filter(report__id__range=span).order_by("pk").values_list("pk", "folded"))
    words = Coded.of(word for _, text in rows for word in text.split(" "))
    lengths = np.array([text.count(" ") + 1 for _, text in rows], np.intp)
    # A position is left free after each text, so that no phrase runs on into the next.
    positions = np.arange(len(words.codes)) + np.repeat(np.arange(len(rows)), lengths)
    by_word = np.argsort(words.codes.astype(np.min_scalar_type(len(words.values))), kind="stable")
    vocabulary = _as_bytes(f" {' '.join(words.values)} " if rows else " ")
    return {
        "ids": np.array([pk for pk, _ in rows], np.int64),
        "text_starts": _starts(lengths + 1),
        "vocabulary": vocabulary,
        "spaces": np.flatnonzero(vocabulary == ord(" ")).astype(np.uint32),
        "word_starts": _starts(np.bincount(words.codes)),
        "positions": positions[by_word].astype(np.uint32),
    }


WORDS = Derived("words-1", stamps.TEXTS, _index)


def holding(phrases: Sequence[str], project_id: int) -> Rows:
    """The project's reports that have all these folded phrases, with some of other projects."""
    return np.concatenate([np.empty(0, np.int64), *_by_block(phrases, project_id)])


def _by_block(phrases: Sequence[str], project_id: int) -> Iterator[Rows]:
    own = stamps.current(stamps.REPORTS, project_id)
    for number, stamp in stamps.current(stamps.TEXTS, 0).items():
        if number in own:
            block = WORDS.stored(0, number, stamp)
            # To index a block takes far longer than to read it, so that is left to the worker.
            yield _looked_up(block, phrases) if block else _scanned(number, phrases)


def _scanned(block: int, phrases: Sequence[str]) -> Rows:
    tests = [Q(folded__contains=it) for it in phrases]
    texts = SearchText.objects.filter(*tests, report__id__range=stamps.report_range(block))
    return np.fromiter(texts.values_list("pk", flat=True), np.int64)


def _looked_up(block: Block, phrases: Sequence[str]) -> Rows:
    ids, starts = block["ids"], block["text_starts"]
    is_found, index = np.ones(len(ids), bool), _Index(block, int(starts[-1]))
    for phrase in phrases:
        if is_found.any():
            is_found &= np.logical_or.reduceat(index.starts_of(phrase), starts[:-1])
    return np.asarray(ids[is_found])


class _Index:
    def __init__(self, block: Block, size: int) -> None:
        self._block, self._size = block, size
        self._vocabulary, self._spaces = block["vocabulary"], block["spaces"]
        self._word_starts = block["word_starts"]

    def starts_of(self, phrase: str) -> Mask:
        """By position. The first of several pieces ends a word, and the last begins one."""
        pieces = phrase.split(" ")
        found = self._at(self._words(pieces[0], begins=False, ends=len(pieces) > 1))
        for at, piece in enumerate(pieces[1:], 1):
            if found.any():
                found[:-at] &= self._at(self._words(piece, begins=True, ends=at < len(pieces) - 1))[at:]
        return found

    def _words(self, piece: str, *, begins: bool, ends: bool) -> Rows:
        """Those that hold the piece."""
        count, sought = len(self._spaces) - 1, _as_bytes(" " * begins + piece + " " * ends)
        if not piece and not (begins and ends):
            return np.arange(count)
        # From the piece's first byte, since every word has a space before it.
        lead, room = int(begins), max(len(self._vocabulary) - len(sought) + 1, 0)
        hits = np.flatnonzero(self._vocabulary[lead : lead + room] == sought[lead])
        for at, byte in enumerate(sought):
            hits = hits[self._vocabulary[hits + at] == byte]
        words = np.searchsorted(self._spaces, hits.astype(np.uint32), side="right") - 1
        return words[np.diff(words, prepend=-1) > 0]

    def _at(self, words: Rows) -> Mask:
        """By position: whether one of these words stands there."""
        found = np.zeros(self._size, bool)
        starts = self._word_starts
        if len(words) <= _FEW_WORDS:
            positions = self._block.sliced("positions")
            for start, end in zip(starts[words].tolist(), starts[words + 1].tolist(), strict=True):
                found[positions[start:end].astype(np.intp)] = True
        else:
            is_sought = np.zeros(len(starts) - 1, bool)
            is_sought[words] = True
            found[self._block["positions"][np.repeat(is_sought, np.diff(starts))].astype(np.intp)] = True
        return found


def _starts(lengths: Rows) -> Array:
    """With the end of the last."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.uint32)


def _as_bytes(text: str) -> Array:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
