"""Gives a project's reports as a corpus, and runs the rules only where nothing that still holds is kept.

What is kept for a report holds while its text, the engine and the scheme are as they were. So no import,
correction or restore need say what it has changed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from annotator.selectors.kept_blocks import Block, by_block, places_of
from annotator.storage import kept
from mlcore.annotation import LabelEncoder, Rows
from mlcore.classify import Corpus, PackedCorpus, read_corpus
from mlcore.hashing import digests
from mlcore.progress import Progress, silent
from mlcore.records import Record
from mlcore.rules import RuleLabeler, TermChange, as_the_rules_see
from mlcore.scheme import Scheme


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
        blocks = by_block(list(records))
        known = [it for at, rows in blocks.items() for it in self._kept(at, report_ids[rows], hashes[rows])]
        lacking = np.flatnonzero(~np.isin(report_ids, [pk for it in known for pk in it.report_ids.tolist()]))
        if len(lacking):
            corpus = read_corpus(self._scheme, [texts[row] for row in lacking], progress, self._labeler)
            schemes = [self._as_seen] * len(lacking)
            known.append(Block(report_ids[lacking], hashes[lacking], schemes, PackedCorpus.of(corpus)))
            self._keep(known[-1])
            if len(lacking) == len(texts):
                return corpus
        whole = Block.joined(known)
        order = places_of(whole.report_ids, report_ids)
        is_in_order = (order == np.arange(len(order))).all()
        return (whole.packed if is_in_order else whole.packed.only(order)).unpack(
            self._scheme, texts, self._encoder
        )

    def _kept(self, number: int, report_ids: Rows, hashes: np.ndarray) -> Iterator[Block]:
        """Those of these reports, all of one block, for which what is kept still holds."""
        if not (block := Block.read(self._project_id, number)):
            return
        for scheme, rows in block.unchanged(report_ids, hashes).items():
            if scheme == self._as_seen:
                yield block.only(rows)
            elif change := self._change_since(scheme):
                earlier = block.only(rows)
                spared = earlier.only(np.flatnonzero(~earlier.packed.affected_by(change)))
                # A few are quicker checked again than written again.
                if 2 * len(spared.report_ids) > len(block.report_ids):
                    self._keep(replace(spared, schemes=[self._as_seen] * len(spared.report_ids)))
                yield spared

    def _keep(self, new: Block) -> None:
        for number, rows in by_block(new.report_ids.tolist()).items():
            parts = [new if len(rows) == len(new.report_ids) else new.only(rows)]
            if block := Block.read(self._project_id, number):
                is_of_use = np.array([bool(self._change_since(it)) for it in block.schemes], dtype=bool)
                parts.append(
                    block.only(np.flatnonzero(is_of_use & ~np.isin(block.report_ids, new.report_ids)))
                )
            kept.write(self._project_id, number, Block.joined(parts).as_bytes)
