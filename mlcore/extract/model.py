"""A model of entities, with their states, codes and relations.

Before any gold it has the rules and a terminology's names. Gold adds the parts that need no torch, and a
neural learner adds its tagger and a bi-encoder.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors.numpy import load_file, save_file

from mlcore.annotation import Annotation, Entity, Relation, Span, sorted_spans
from mlcore.extract import merging
from mlcore.extract.gazetteer.gazetteer import Gazetteer, learn_gazetteer, load_gazetteer, save_gazetteer
from mlcore.extract.linear.tagger import LinearTagger
from mlcore.extract.linear.training import train_linear
from mlcore.extract.logit import Arrays
from mlcore.extract.relations.model import RelationModel, suggested
from mlcore.extract.reports import Report
from mlcore.extract.spotting import Found, find_spans
from mlcore.extract.states import StateModel
from mlcore.extract.tagger import Tagger, TaggerConfig, load_tagger
from mlcore.link.config import BiEncoderConfig
from mlcore.link.lexicon import Link
from mlcore.progress import Progress, part_of, silent
from mlcore.records import Record
from mlcore.rules import RelationRules, SpanRules
from mlcore.scheme import Scheme

if TYPE_CHECKING:
    from mlcore.link.bi_encoder import BiEncoder


_PARTS, _TAGGER, _BI_ENCODER = "parts.json", "tagger", "bi-encoder"
_WEIGHTS = "weights.safetensors"
# The parts that gold teaches without torch, by their fields in the model.
_LEARNED: dict[str, type[LinearTagger | StateModel | RelationModel]] = {
    "linear": LinearTagger,
    "states": StateModel,
    "relations": RelationModel,
}
_CANDIDATES_KEPT = 5
# No more than the rules remember.
_TEXTS_AT_ONCE = 200
# Of the time that a neural learner's training takes, and of what the linear tagger leaves of it.
_LINEAR_SHARE, _TAGGER_SHARE = 0.03, 0.8

# A type, and the words of a span.
Mention = tuple[str, str]


@dataclass(frozen=True)
class Extraction:
    entities: list[Entity]
    # Both run from 0 to 1. The doubt is about entities, states and relations. The disagreement is
    # between a neural tagger and the rest of the model.
    doubt: float
    disagreement: float
    relations: tuple[Relation, ...] = ()
    # The model is confident of every entity, state, code and link, and the rules or the gazetteer agree.
    is_sure: bool = False

    def as_annotation(self, scheme: Scheme) -> Annotation:
        spans = tuple(entity.stated for entity in self.entities)
        return Annotation(spans=spans, relations=self.relations if scheme.relations else None)


@dataclass(frozen=True)
class SpanModel:
    scheme: Scheme
    gazetteer: Gazetteer
    tagger: Tagger | None = None
    bi_encoder: "BiEncoder | None" = None
    # Each is None where gold has nothing to teach it, and in a folder of version 1.
    linear: LinearTagger | None = None
    states: StateModel | None = None
    relations: RelationModel | None = None

    def annotate(self, texts: Sequence[str], progress: Progress = silent) -> list[Extraction]:
        distinct = list(dict.fromkeys(texts))
        found: dict[str, Extraction] = {}
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            chunk = distinct[start : start + _TEXTS_AT_ONCE]
            step = part_of(progress, start / len(distinct), (start + len(chunk)) / len(distinct))
            step("Finding entities", 0)
            found.update(zip(chunk, self._uncoded(chunk, step), strict=True))
        links = self._links(_mention(text, each.span) for text in found for each in found[text].entities)
        coded = {text: self._with_codes(text, each, links) for text, each in found.items()}
        return [coded[text] for text in texts]

    def rank(self, text: str, spans: Sequence[Span]) -> list[list[str]]:
        """Codes for each of the given mentions, likeliest first."""
        links = self._links(_mention(text, span) for span in spans)
        return [list(links[_mention(text, span)].candidates) for span in spans]

    def relate(self, text: str, spans: Iterable[Span]) -> tuple[Relation, ...]:
        """The relations between the given entities."""
        if self.relations is None:
            return self._relation_rules.link(text, spans)
        return suggested(*self.relations.weigh([Report.read(text, self._rules)], [spans]))

    def read_states(self, text: str, spans: Sequence[Span]) -> list[str]:
        """The state of each of the given entities."""
        return [state for state, _ in self._states([Report.read(text, self._rules)], [spans])[0]]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_gazetteer(self.gazetteer, folder)
        for name, part in ((_TAGGER, self.tagger), (_BI_ENCODER, self.bi_encoder)):
            if part:
                (folder / name).mkdir()
                part.save(folder / name)
        parts: dict[str, Any] = {
            _TAGGER: self.tagger and self.tagger.kind,
            _BI_ENCODER: bool(self.bi_encoder),
        }
        arrays: Arrays = {}
        for name in _LEARNED:
            if learned := getattr(self, name):
                parts[name], own = learned.stored()
                arrays |= own
        if arrays:
            save_file(arrays, folder / _WEIGHTS)
        (folder / _PARTS).write_text(json.dumps(parts), encoding="utf-8")

    def _uncoded(self, texts: Sequence[str], progress: Progress) -> Iterator[Extraction]:
        reports = [Report.read(text, self._rules) for text in texts]
        found = find_spans(reports, self._rules, self.gazetteer.finder, self.linear, self.tagger, progress)
        links = self._link(reports, found)
        spans = [sorted(it.suggested) for it in found]
        stated = self._states(reports, spans)
        for text, own, it, states, weighed in zip(texts, spans, found, stated, links, strict=True):
            entities = [
                Entity(span, state, None if span in it.ruled else it.chances[span])
                for span, (state, _) in zip(own, states, strict=True)
            ]
            doubt = merging.any_doubt(
                it.doubt,
                merging.doubt(max(chance, 0.5) for _, chance in states),
                merging.doubt(link.probability for link in weighed if link.probability is not None),
            )
            is_sure = self._is_sure(text, it, states, weighed)
            yield Extraction(entities, doubt, it.disagreement, suggested(weighed), is_sure)

    def _is_sure(
        self, text: str, found: Found, states: Sequence[tuple[str, float]], weighed: Sequence[Relation]
    ) -> bool:
        """Links that no reader has taught are the rule's alone, so they are never sure."""
        if found.suggested != found.matched or (self.scheme.relations and self.relations is None):
            return False
        spans = sorted(found.suggested)
        return (
            merging.are_confident([*found.chances.values(), *(it.probability or 0.5 for it in weighed)])
            and merging.are_confident(max(chance, 0.5) for _, chance in states)
            and [state for state, _ in states] == self._rules.states(text, spans)
            and suggested(weighed) == self._relation_rules.link(text, spans)
        )

    def _with_codes(self, text: str, found: Extraction, links: Mapping[Mention, Link]) -> Extraction:
        entities, coded = [*_coded(text, found.entities, links)], self.gazetteer.lexicons
        is_sure = found.is_sure and all(it.span.code for it in entities if it.span.label in coded)
        return replace(found, entities=entities, is_sure=is_sure)

    def _link(self, reports: Sequence[Report], found: list[Found]) -> Sequence[Sequence[Relation]]:
        """The links that each report might have. Entities that readers mark only for links follow them."""
        if (model := self.relations) is None:
            return [self.relate(report.text, it.suggested) for report, it in zip(reports, found, strict=True)]
        for report, it in zip(reports, found, strict=True):
            missing = model.missing_ends(report, it.suggested, it.chances)
            it.chances.update(missing)
            it.suggested.update(missing)
        links = model.weigh(reports, [it.suggested for it in found])
        for it, weighed in zip(found, links, strict=True):
            it.suggested.difference_update(model.needless(it.suggested, weighed))
        return links

    def _states(
        self, reports: Sequence[Report], spans: Sequence[Sequence[Span]]
    ) -> list[list[tuple[str, float]]]:
        if self.states:
            return self.states.read(reports, spans, self._rules)
        pairs = zip(reports, spans, strict=True)
        return [[(state, 1.0) for state in self._rules.states(report.text, own)] for report, own in pairs]

    def _links(self, mentions: Iterable[Mention]) -> dict[Mention, Link]:
        by_type = defaultdict(list)
        for label, words in dict.fromkeys(mentions):
            by_type[label].append(words)
        links: dict[Mention, Link] = {}
        for label, wordings in by_type.items():
            if self.bi_encoder and (lexicon := self.gazetteer.lexicons.get(label)):
                found = self.bi_encoder.link(label, lexicon, wordings)
            else:
                found = [self.gazetteer.link(label, words) for words in wordings]
            links |= {(label, words): link for words, link in zip(wordings, found, strict=True)}
        return links

    @cached_property
    def _rules(self) -> SpanRules:
        return SpanRules(self.scheme)

    @cached_property
    def _relation_rules(self) -> RelationRules:
        return RelationRules(self.scheme)


def _mention(text: str, span: Span) -> Mention:
    return span.label, span.words(text)


def _coded(text: str, entities: Iterable[Entity], links: Mapping[Mention, Link]) -> Iterator[Entity]:
    """Words that take several codes become an entity for each."""
    for entity in entities:
        link = links[_mention(text, entity.span)]
        for code in sorted(link.codes) or [""]:
            span = Span(entity.span.ranges, entity.span.label, code)
            yield Entity(span, entity.state, entity.probability, link.candidates[:_CANDIDATES_KEPT])


def train_span_model(
    scheme: Scheme,
    gold: Sequence[Record] = (),
    pool: Sequence[str] = (),
    tagger: TaggerConfig | None = None,
    linker: BiEncoderConfig | None = None,
    progress: Progress = silent,
) -> SpanModel:
    """With no gold it knows the rules and the terminologies' own words. `pool` holds unmarked texts."""
    progress("Learning the gazetteer", 0)
    # Gold may be older than the scheme, and hold types that it has dropped.
    read = [
        replace(record, spans=tuple(span for span in record.spans if span.label in scheme.span_types))
        for record in gold
        if record.spans is not None
    ]
    rules = SpanRules(scheme)
    model = SpanModel(scheme, learn_gazetteer(scheme, read, rules.spans))
    if not any(record.spans for record in read):
        return model
    whole, share = list(_with_unread_types(model, read)), _LINEAR_SHARE if tagger else 1
    model = replace(
        model,
        linear=train_linear(scheme, whole, model.gazetteer, rules, part_of(progress, 0, share)),
        states=StateModel.train(scheme, read, rules),
        relations=RelationModel.train(scheme, read, rules),
    )
    if tagger is None:
        return model
    progress = part_of(progress, share, 1)
    if linker and any(lexicon.gold for lexicon in model.gazetteer.lexicons.values()):
        from mlcore.link.training import train_bi_encoder

        # The shorter training goes first, so that a missing encoder is refused early.
        linking, progress = part_of(progress, 0, 1 - _TAGGER_SHARE), part_of(progress, 1 - _TAGGER_SHARE, 1)
        bi_encoder = train_bi_encoder(model.gazetteer.lexicons, scheme.language, read, linker, linking)
        model = replace(model, bi_encoder=bi_encoder)
    return replace(model, tagger=tagger.train(scheme, whole, pool, progress))


def _with_unread_types(model: SpanModel, gold: Iterable[Record]) -> Iterator[Record]:
    """Add the model's entities of the types that nobody looked for, or a tagger would learn "none"."""
    for record in gold:
        unread = {key for key in model.scheme.span_types if not record.was_read_for(key)}
        found = model.annotate([record.text])[0].entities if unread else []
        added = {entity.span for entity in found if entity.span.label in unread}
        yield replace(record, spans=sorted_spans([*(record.spans or ()), *added])) if added else record


def load_span_model(folder: Path, scheme: Scheme) -> SpanModel:
    """The folder holds its own terminologies, so the scheme's `codes` paths are not read."""
    model = SpanModel(scheme, load_gazetteer(folder, scheme))
    parts = json.loads((folder / _PARTS).read_bytes())
    if learned := {name: part for name, part in _LEARNED.items() if name in parts}:
        arrays = load_file(folder / _WEIGHTS)
        loaded: dict[str, Any] = {name: it.load(parts[name], arrays, scheme) for name, it in learned.items()}
        model = replace(model, **loaded)
    if parts[_TAGGER]:
        model = replace(model, tagger=load_tagger(parts[_TAGGER], folder / _TAGGER, scheme))
    if parts[_BI_ENCODER]:
        from mlcore.link.bi_encoder import BiEncoder

        model = replace(model, bi_encoder=BiEncoder.load(folder / _BI_ENCODER))
    return model


def baseline_spans(scheme: Scheme, texts: Iterable[str]) -> Iterator[list[Span]]:
    """The rules' and the terminologies' names, as `goldread label --scheme` gives them, without codes."""
    rules = SpanRules(scheme)
    finder = learn_gazetteer(scheme, [], rules.spans).finder
    for text in texts:
        yield sorted(merging.likely(finder.weigh(text, rules.spans(text))))
