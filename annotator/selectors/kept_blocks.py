"""What rounds have kept of the rules' work, a block of reports at a time. It loads scipy."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, Self

import numpy as np
from safetensors.numpy import load, save

from annotator.models import Report
from annotator.storage import kept
from mlcore.annotation import Rows
from mlcore.classify import PackedCorpus, engine_digest
from mlcore.hashing import digests
from mlcore.rules import TermChange, as_the_rules_see
from mlcore.scheme import Scheme


@dataclass(frozen=True)
class Block:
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

    def unchanged(self, report_ids: Rows, hashes: np.ndarray) -> dict[str, Rows]:
        """These reports' rows, where the text is as it was, by the scheme that each was read under."""
        if not len(self.report_ids):
            return {}
        rows, by_scheme = places_of(self.report_ids, report_ids), defaultdict(list)
        for row in rows[(self.report_ids[rows] == report_ids) & (self.digests[rows] == hashes)].tolist():
            by_scheme[self.schemes[row]].append(row)
        return {scheme: np.array(own) for scheme, own in by_scheme.items()}

    def only(self, rows: Rows) -> "Block":
        schemes = list(map(self.schemes.__getitem__, rows.tolist()))
        return Block(self.report_ids[rows], self.digests[rows], schemes, self.packed.only(rows))

    @staticmethod
    def joined(blocks: Sequence["Block"]) -> "Block":
        if len(blocks) == 1:
            return blocks[0]
        return Block(
            np.concatenate([it.report_ids for it in blocks]),
            np.concatenate([it.digests for it in blocks]),
            [scheme for it in blocks for scheme in it.schemes],
            PackedCorpus.joined([it.packed for it in blocks]),
        )


class KeptEvidence:
    """It only reads, since a read-only home can be exported too. Ask in the order of the primary keys."""

    def __init__(self, project_id: int, scheme: Scheme) -> None:
        self._as_seen, self._block = as_the_rules_see(scheme), lru_cache(1)(partial(Block.read, project_id))
        self._change_since = cache(partial(TermChange.between, scheme=scheme))

    def of(self, texts: Mapping[int, str]) -> dict[int, dict[str, Any]]:
        """The rules' evidence in those texts for which what is kept still holds. Both are by primary key."""
        report_ids, hashes = np.array(list(texts), dtype=np.intp), digests(texts.values())
        found: dict[int, dict[str, Any]] = {}
        for number, own in by_block(list(texts)).items():
            if block := self._block(number):
                for scheme, rows in block.unchanged(report_ids[own], hashes[own]).items():
                    spared = self._spared(block, scheme, rows)
                    found.update(
                        zip(block.report_ids[spared].tolist(), block.packed.evidence(spared), strict=True)
                    )
        return found

    def _spared(self, block: Block, read_under: str, rows: Rows) -> Rows:
        if read_under == self._as_seen:
            return rows
        change = self._change_since(read_under)
        return rows[~block.packed.only(rows).affected_by(change)] if change else rows[:0]


def by_block(report_ids: Sequence[int]) -> dict[int, Rows]:
    rows = defaultdict(list)
    for row, number in enumerate(map(kept.block_of, report_ids)):
        rows[number].append(row)
    return {number: np.array(own) for number, own in rows.items()}


def places_of(among: Rows, wanted: Rows) -> Rows:
    """Where each of `wanted` is, or any place if it is nowhere."""
    order = np.argsort(among)
    places: Rows = order[np.searchsorted(among, wanted, sorter=order).clip(max=len(among) - 1)]
    return places
