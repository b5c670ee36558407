"""Gives a project's reports as a corpus, and runs the rules only where nothing that still holds is kept.

What is kept for a report holds while its text, the engine and the scheme are as they were. So no import,
correction or restore need say what it has changed.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Self

import numpy as np
from safetensors.numpy import load, save

from annotator.models import Report
from annotator.storage import kept
from mlcore.annotation import Rows
from mlcore.classify import Corpus, PackedCorpus, engine_digest, read_corpus
from mlcore.progress import Progress, silent
from mlcore.records import Record
from mlcore.rules import RuleLabeler, TermChange, as_the_rules_see
from mlcore.scheme import Scheme
from mlcore.voters import digests


@dataclass(frozen=True)
class _Block:
    # As the rules saw it.
    scheme: str
    report_ids: Rows
    digests: np.ndarray
    packed: PackedCorpus

    @classmethod
    def read(cls, project_id: int, number: int) -> Self | None:
        if (content := kept.read(project_id, number)) is None:
            return None
        engine, _, content = content.partition(b"\n")
        if engine != engine_digest().encode():
            return None
        arrays = load(content)
        scheme = arrays["scheme"].tobytes().decode()
        return cls(scheme, arrays["report_ids"], arrays["digests"], PackedCorpus.from_arrays(arrays))

    def as_bytes(self) -> bytes:
        """Without the reports that have been deleted."""
        report_ids = self.report_ids.tolist()
        stored = Report.objects.filter(pk__range=(min(report_ids, default=0), max(report_ids, default=0)))
        exists = np.isin(self.report_ids, list(stored.values_list("pk", flat=True)))
        block = self if exists.all() else self.only(np.flatnonzero(exists))
        scheme = np.frombuffer(self.scheme.encode(), np.uint8)
        arrays = {"scheme": scheme, "report_ids": block.report_ids, "digests": block.digests}
        return f"{engine_digest()}\n".encode() + save(arrays | block.packed.as_arrays())

    def only(self, rows: Rows) -> "_Block":
        return _Block(self.scheme, self.report_ids[rows], self.digests[rows], self.packed.only(rows))

    def updated(self, newer: "_Block") -> "_Block":
        others = self.only(np.flatnonzero(~np.isin(self.report_ids, newer.report_ids)))
        return _Block(
            newer.scheme,
            np.concatenate([others.report_ids, newer.report_ids]),
            np.concatenate([others.digests, newer.digests]),
            PackedCorpus.joined([others.packed, newer.packed]),
        )


class KeptCorpus:
    def __init__(self, project_id: int, scheme: Scheme) -> None:
        self._project_id, self._scheme, self._as_seen = project_id, scheme, as_the_rules_see(scheme)
        self._change_since = cache(partial(TermChange.between, scheme=scheme))

    @cached_property
    def _labeler(self) -> RuleLabeler:
        return RuleLabeler(self._scheme)

    def of(self, records: Mapping[int, Record], progress: Progress = silent) -> Corpus:
        """What `read_corpus` gives for these records, which are by primary key."""
        texts = [record.text for record in records.values()]
        if self._scheme.has_values or not texts:
            return read_corpus(self._scheme, texts, progress, self._labeler)
        report_ids, hashes = np.array(list(records), dtype=np.intp), digests(texts)
        blocks = _by_block(list(records))
        known = [it for at, rows in blocks.items() if (it := self._kept(at, report_ids[rows], hashes[rows]))]
        lacking = np.flatnonzero(~np.isin(report_ids, [pk for it in known for pk in it.report_ids.tolist()]))
        if len(lacking):
            corpus = read_corpus(self._scheme, [texts[row] for row in lacking], progress, self._labeler)
            known.append(_Block(self._as_seen, report_ids[lacking], hashes[lacking], PackedCorpus.of(corpus)))
            self._keep(known[-1])
            if len(lacking) == len(texts):
                return corpus
        packed = PackedCorpus.joined([it.packed for it in known])
        order = _places(np.concatenate([it.report_ids for it in known]), report_ids)
        is_in_order = (order == np.arange(len(order))).all()
        return (packed if is_in_order else packed.only(order)).unpack(self._scheme, texts)

    def _kept(self, number: int, report_ids: Rows, hashes: np.ndarray) -> _Block | None:
        """Those of these reports, all of one block, for which what is kept still holds."""
        if not (block := _Block.read(self._project_id, number)) or not len(block.report_ids):
            return None
        rows = _places(block.report_ids, report_ids)
        own = block.only(rows[(block.report_ids[rows] == report_ids) & (block.digests[rows] == hashes)])
        if block.scheme == self._as_seen:
            return own
        if (change := self._change_since(block.scheme)) is None:
            return None
        own = replace(own.only(np.flatnonzero(~own.packed.affected_by(change))), scheme=self._as_seen)
        # Only these have been checked, so a sample leaves the block to whoever comes for most of it.
        if 2 * len(report_ids) >= len(block.report_ids):
            kept.write(self._project_id, number, own.as_bytes)
        return own

    def _keep(self, new: _Block) -> None:
        for number, rows in _by_block(new.report_ids.tolist()).items():
            own = new if len(rows) == len(new.report_ids) else new.only(rows)
            block = _Block.read(self._project_id, number)
            if block and block.scheme == self._as_seen:
                kept.write(self._project_id, number, block.updated(own).as_bytes)
            elif not (block and self._change_since(block.scheme)):
                kept.write(self._project_id, number, own.as_bytes)


def _by_block(report_ids: Sequence[int]) -> dict[int, Rows]:
    rows = defaultdict(list)
    for row, number in enumerate(map(kept.block_of, report_ids)):
        rows[number].append(row)
    return {number: np.array(own) for number, own in rows.items()}


def _places(among: Rows, wanted: Rows) -> Rows:
    """Where each of `wanted` is, or any place if it is nowhere."""
    order = np.argsort(among)
    return order[np.searchsorted(among, wanted, sorter=order).clip(max=len(among) - 1)]
