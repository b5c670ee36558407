"""Gives a project's reports as a corpus, and runs the rules only where nothing that still holds is kept.

What is kept for a report holds while its text, the engine and the scheme are as they were. So no import,
correction or restore need say what it has changed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Self

import numpy as np
from safetensors.numpy import load, save

from annotator.models import Report
from annotator.storage import kept
from mlcore.annotation import LabelEncoder, Rows
from mlcore.classify import Corpus, PackedCorpus, engine_digest, read_corpus
from mlcore.progress import Progress, silent
from mlcore.records import Record
from mlcore.rules import RuleLabeler, TermChange, as_the_rules_see
from mlcore.scheme import Scheme
from mlcore.voters import digests


@dataclass(frozen=True)
class _Block:
    report_ids: Rows
    digests: np.ndarray
    # For each report, as the rules saw it. After an edit of terms they are checked only when asked for.
    schemes: list[str]
    packed: PackedCorpus

    @classmethod
    def read(cls, project_id: int, number: int) -> Self | None:
        engine, _, content = (kept.read(project_id, number) or b"").partition(b"\n")
        if engine != engine_digest().encode():
            return None
        arrays = load(content)
        distinct = arrays["schemes"].tobytes().decode().split("\n")
        schemes = list(map(distinct.__getitem__, arrays["scheme"].tolist()))
        return cls(arrays["report_ids"], arrays["digests"], schemes, PackedCorpus.from_arrays(arrays))

    def as_bytes(self) -> bytes:
        """Without the reports that have been deleted."""
        report_ids = self.report_ids.tolist()
        stored = Report.objects.filter(pk__range=(min(report_ids), max(report_ids)))
        exists = np.isin(report_ids, list(stored.values_list("pk", flat=True)))
        block = self if exists.all() else self.only(np.flatnonzero(exists))
        places = {scheme: at for at, scheme in enumerate(dict.fromkeys(block.schemes))}
        arrays = {
            "report_ids": block.report_ids,
            "digests": block.digests,
            "schemes": np.frombuffer("\n".join(places).encode(), np.uint8),
            "scheme": np.array(list(map(places.__getitem__, block.schemes)), np.int32),
        }
        return f"{engine_digest()}\n".encode() + save(arrays | block.packed.as_arrays())

    def only(self, rows: Rows) -> "_Block":
        schemes = list(map(self.schemes.__getitem__, rows.tolist()))
        return _Block(self.report_ids[rows], self.digests[rows], schemes, self.packed.only(rows))

    @staticmethod
    def joined(blocks: Sequence["_Block"]) -> "_Block":
        if len(blocks) == 1:
            return blocks[0]
        return _Block(
            np.concatenate([it.report_ids for it in blocks]),
            np.concatenate([it.digests for it in blocks]),
            [scheme for it in blocks for scheme in it.schemes],
            PackedCorpus.joined([it.packed for it in blocks]),
        )


class KeptCorpus:
    def __init__(self, project_id: int, scheme: Scheme) -> None:
        self._project_id, self._scheme, self._as_seen = project_id, scheme, as_the_rules_see(scheme)
        self._encoder = LabelEncoder(scheme)
        self._change_since = cache(partial(TermChange.between, scheme=scheme))

    @cached_property
    def _labeler(self) -> RuleLabeler:
        return RuleLabeler(self._scheme)

    def of(self, records: Mapping[int, Record], progress: Progress = silent) -> Corpus:
        """What `read_corpus` gives for these records, which are by primary key."""
        texts = [record.text for record in records.values()]
        if not texts:
            return read_corpus(self._scheme, texts, progress, self._labeler)
        report_ids, hashes = np.array(list(records), dtype=np.intp), digests(texts)
        blocks = _by_block(list(records))
        known = [it for at, rows in blocks.items() for it in self._kept(at, report_ids[rows], hashes[rows])]
        lacking = np.flatnonzero(~np.isin(report_ids, [pk for it in known for pk in it.report_ids.tolist()]))
        if len(lacking):
            corpus = read_corpus(self._scheme, [texts[row] for row in lacking], progress, self._labeler)
            schemes = [self._as_seen] * len(lacking)
            known.append(_Block(report_ids[lacking], hashes[lacking], schemes, PackedCorpus.of(corpus)))
            self._keep(known[-1])
            if len(lacking) == len(texts):
                return corpus
        whole = _Block.joined(known)
        order = _places(whole.report_ids, report_ids)
        is_in_order = (order == np.arange(len(order))).all()
        return (whole.packed if is_in_order else whole.packed.only(order)).unpack(
            self._scheme, texts, self._encoder
        )

    def _kept(self, number: int, report_ids: Rows, hashes: np.ndarray) -> Iterator[_Block]:
        """Those of these reports, all of one block, for which what is kept still holds."""
        if not (block := _Block.read(self._project_id, number)) or not len(block.report_ids):
            return
        rows = _places(block.report_ids, report_ids)
        by_scheme = defaultdict(list)
        for row in rows[(block.report_ids[rows] == report_ids) & (block.digests[rows] == hashes)].tolist():
            by_scheme[block.schemes[row]].append(row)
        for scheme, own in by_scheme.items():
            if scheme == self._as_seen:
                yield block.only(np.array(own))
            elif change := self._change_since(scheme):
                earlier = block.only(np.array(own))
                spared = earlier.only(np.flatnonzero(~earlier.packed.affected_by(change)))
                # A few are quicker checked again than written again.
                if 2 * len(spared.report_ids) > len(block.report_ids):
                    self._keep(replace(spared, schemes=[self._as_seen] * len(spared.report_ids)))
                yield spared

    def _keep(self, new: _Block) -> None:
        for number, rows in _by_block(new.report_ids.tolist()).items():
            parts = [new if len(rows) == len(new.report_ids) else new.only(rows)]
            if block := _Block.read(self._project_id, number):
                is_of_use = np.array([bool(self._change_since(it)) for it in block.schemes], dtype=bool)
                parts.append(
                    block.only(np.flatnonzero(is_of_use & ~np.isin(block.report_ids, new.report_ids)))
                )
            kept.write(self._project_id, number, _Block.joined(parts).as_bytes)


def _by_block(report_ids: Sequence[int]) -> dict[int, Rows]:
    rows = defaultdict(list)
    for row, number in enumerate(map(kept.block_of, report_ids)):
        rows[number].append(row)
    return {number: np.array(own) for number, own in rows.items()}


def _places(among: Rows, wanted: Rows) -> Rows:
    """Where each of `wanted` is, or any place if it is nowhere."""
    order = np.argsort(among)
    places: Rows = order[np.searchsorted(among, wanted, sorter=order).clip(max=len(among) - 1)]
    return places
