"""A corpus as plain arrays, which can be cut, joined and stored without running the rules again."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self
from zlib import crc32

import msgspec
import numpy as np
from scipy import sparse

from mlcore.annotation import LabelEncoder, Mask, Rows
from mlcore.classify.corpus import Corpus
from mlcore.classify.packed_results import pack_result, unpack_result
from mlcore.classify.sentences import Sentence, SentenceMention
from mlcore.classify.tokens import CorpusTokens
from mlcore.familiarity import Wordings
from mlcore.rules.changes import TermChange
from mlcore.scheme import Scheme
from mlcore.text import Range
from mlcore.text.outlines import Outlines

# Each table's columns, and the table whose rows a column names. Only later tables are named.
_TABLES: dict[str, dict[str, str | None]] = {
    "reports": dict.fromkeys(["rules", "result", "evidence", "left_out"])
    | {"held": "sentences", "whole": "words", "body": "words"},
    "sentences": {"text": None, "found": None, "words": "lemmas", "stances": None, "starts": None},
    "lemmas": {"lemma": None},
    "words": {"typed": None, "hashed": None},
}
_FOUND_REMEMBERED = 50_000
_EVIDENCE = msgspec.json.Decoder(dict[str, list[Range]])


class _Column(NamedTuple):
    """Any number of values a row, end to end."""

    values: np.ndarray
    # Where each row starts, and where the last ends.
    edges: np.ndarray

    @classmethod
    def of_table(cls, table: np.ndarray) -> "_Column":
        return cls(table.ravel(), np.arange(len(table) + 1) * table.shape[1])

    @classmethod
    def of_bytes(cls, rows: Sequence[bytes]) -> "_Column":
        return cls(np.frombuffer(b"".join(rows), np.uint8), np.cumsum([0, *map(len, rows)]))

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "_Column":
        return cls.of_bytes([text.encode(errors="surrogatepass") for text in texts])

    def as_bytes(self) -> list[bytes]:
        joined = self.values.tobytes()
        return [joined[start:end] for start, end in pairwise(self.edges.tolist())]

    def texts(self) -> list[str]:
        return [it.decode("utf-8", "surrogatepass") for it in self.as_bytes()]

    def only(self, rows: Rows) -> "_Column":
        starts = self.edges[rows].astype(np.intp)
        sizes = self.edges[rows + 1].astype(np.intp) - starts
        edges = np.append(0, sizes.cumsum())
        return _Column(self.values[np.arange(edges[-1]) + np.repeat(starts - edges[:-1], sizes)], edges)

    def matrix(self, width: int) -> sparse.csr_array:
        parts = np.ones(len(self.values), bool), self.values.astype(np.int32), self.edges.astype(np.int32)
        return sparse.csr_array(parts, shape=(len(self.edges) - 1, width))


@dataclass(frozen=True)
class PackedCorpus:
    """What the rules found in some reports, and the words that learners see there. It quotes the reports."""

    columns: Mapping[str, _Column]

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """The corpus must come from `read_corpus`."""
        tokens, wordings, holds = corpus.tokens, corpus.wordings, corpus.holds
        return cls(
            {
                "rules": _Column.of_table(corpus.rules),
                "result": _Column.of_bytes([*map(pack_result, corpus.results)] or [b""] * len(corpus)),
                "evidence": _Column.of_bytes(corpus.evidence),
                "held": _Column(holds.indices, holds.indptr),
                "left_out": _Column.of_texts(_left_out(corpus, row) for row in range(len(corpus))),
                "whole": _Column(wordings.whole.indices, wordings.whole.indptr),
                "body": _Column(wordings.body.indices, wordings.body.indptr),
                "text": _Column.of_texts(it.text for it in corpus.sentences),
                "found": _Column.of_texts(_found_json(it.found) for it in corpus.sentences),
                "words": _Column(tokens.lemma, tokens.first),
                "stances": _Column(tokens.stance, tokens.first),
                "starts": _Column(tokens.start - tokens.offset[tokens.sentence], tokens.first),
                "lemma": _Column.of_texts(tokens.hashes),
                "typed": _Column.of_texts(wordings.typed),
                "hashed": _Column.of_table(wordings.hashes[:, None]),
            }
        )

    @classmethod
    def joined(cls, parts: Sequence["PackedCorpus"]) -> Self:
        """The reports of one part after another's."""
        columns = {}
        for name, named in (pair for table in _TABLES.values() for pair in table.items()):
            own = [part.columns[name] for part in parts]
            values = [it.values for it in own]
            if named:
                before = np.cumsum([0, *(part._count(named) for part in parts)]).tolist()
                values = [it.astype(np.int32) + count for it, count in zip(values, before, strict=False)]
            sizes = np.concatenate([np.diff(it.edges) for it in own], dtype=np.intp, casting="unsafe")
            columns[name] = _Column(np.concatenate(values), np.append(0, sizes.cumsum()))
        return cls(columns)

    def only(self, rows: Rows) -> Self:
        """These reports, in this order, and nothing of the others."""
        wanted, columns = {"reports": rows}, dict[str, _Column]()
        for table, own in _TABLES.items():
            columns |= {name: self.columns[name].only(wanted[table]) for name in own}
            for named in filter(None, dict.fromkeys(own.values())):
                naming, is_used = [it for it in own if own[it] == named], np.zeros(self._count(named), bool)
                for name in naming:
                    is_used[columns[name].values] = True
                wanted[named], places = np.flatnonzero(is_used), is_used.cumsum(dtype=np.int32) - 1
                columns |= {it: columns[it]._replace(values=places[columns[it].values]) for it in naming}
        return type(self)(columns)

    def affected_by(self, change: TermChange) -> Mask:
        """The reports in which the rules may find something else."""
        holds = self.columns["held"].matrix(self._count("sentences"))
        is_affected = np.array(list(map(change.affects, self.columns["text"].texts())), dtype=bool)
        left_out = [
            any(map(change.affects, json.loads(it or "[]"))) for it in self.columns["left_out"].texts()
        ]
        return np.asarray(holds @ is_affected | np.array(left_out, dtype=bool))

    def evidence(self, rows: Rows) -> Iterator[dict[str, list[Range]]]:
        """These reports' `RuleResult.evidence`."""
        return map(_EVIDENCE.decode, self.columns["evidence"].only(rows).as_bytes())

    def unpack(self, scheme: Scheme, texts: Sequence[str], encoder: LabelEncoder | None = None) -> Corpus:
        """What `read_corpus` gives for its reports' texts. An `encoder` that is used again is quicker."""
        columns, encoder = self.columns, encoder or LabelEncoder(scheme)
        held, stored = columns["held"], self._count("sentences")
        # Sentences are numbered as they first occur, and joined parts may both have one.
        first = np.empty(stored, dtype=np.intp)
        first[held.values[::-1]] = np.arange(len(held.values))[::-1]
        order, numbers = np.argsort(first), dict[tuple[str, str], int]()
        keys = list(zip(columns["text"].texts(), columns["found"].texts(), strict=True))
        number = np.empty(stored, dtype=np.intp)
        number[order] = [numbers.setdefault(keys[at], len(numbers)) for at in order.tolist()]
        sentences = [Sentence(text, _found(found)) for text, found in numbers]
        corpus = Corpus(
            scheme,
            encoder,
            texts,
            columns["rules"].values.astype(np.int16).reshape(len(texts), len(encoder.labels)),
            sentences,
            held._replace(values=number[held.values]).matrix(len(numbers)),
            list(map(unpack_result, columns["result"].as_bytes())) if scheme.has_values else [],
            columns["evidence"].as_bytes(),
            Outlines(),
        )
        tokens = self._tokens(sentences, np.unique(number, return_index=True)[1])
        words = self._count("words")
        wordings = Wordings(
            columns["typed"].texts(),
            columns["hashed"].values.astype(np.uint32),
            columns["whole"].matrix(words),
            columns["body"].matrix(words),
        )
        vars(corpus).update(tokens=tokens, wordings=wordings)
        return corpus

    def as_arrays(self) -> dict[str, np.ndarray]:
        """Each in the smallest type that holds it."""
        return {
            f"{name}.{part}": _narrow(array)
            for name, column in self.columns.items()
            for part, array in column._asdict().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        names = (name for table in _TABLES.values() for name in table)
        return cls({name: _Column(arrays[f"{name}.values"], arrays[f"{name}.edges"]) for name in names})

    def _count(self, table: str) -> int:
        return len(self.columns[next(iter(_TABLES[table]))].edges) - 1

    def _tokens(self, sentences: Sequence[Sentence], rows: Rows) -> CorpusTokens:
        words, stances, starts = (self.columns[name].only(rows) for name in ("words", "stances", "starts"))
        lemmas = self.columns["lemma"].texts()
        hashes = [crc32(lemma.encode(errors="replace")) for lemma in lemmas]
        word = np.array(hashes, dtype=np.uint32)[words.values]
        return CorpusTokens.of(
            sentences,
            dict(zip(lemmas, hashes, strict=True)),
            word,
            stances.values,
            starts.values,
            words.edges,
        )


def _narrow(array: np.ndarray) -> np.ndarray:
    if array.min(initial=0) < 0:
        return np.ascontiguousarray(array)
    return np.ascontiguousarray(array, np.min_scalar_type(array.max(initial=0)))


def _left_out(corpus: Corpus, row: int) -> str:
    """The sentences that the scheme's `ignore_sentences` may have hidden, as JSON if there are any."""
    if not corpus.scheme.ignore_sentences:
        return ""
    text, held = corpus.texts[row], {corpus.sentences[it].text for it in corpus.sentences_of(row)}
    outline = (it for it in corpus.outlines.of(text) or () if it[2] not in corpus.scheme.ignore_sections)
    others = [text[start:end] for start, end, _ in outline if text[start:end] not in held]
    return json.dumps(others) if others else ""


_found_json = lru_cache(_FOUND_REMEMBERED)(json.dumps)


@lru_cache(_FOUND_REMEMBERED)
def _found(stored: str) -> tuple[SentenceMention, ...]:
    return tuple(SentenceMention(*it) for it in json.loads(stored))
