"""Where annotations of one report differ, and what they agree on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_

from mlcore.annotation.annotation import Annotation
from mlcore.annotation.findings import Finding, sorted_findings
from mlcore.annotation.rationales import rationales_for
from mlcore.annotation.relations import Relation, relations_among
from mlcore.annotation.spans import Span, sorted_spans
from mlcore.scheme import Scheme


class Diff:
    """Compares annotations, and is true if they differ.

    `schemes` are those that their authors saw, which may have changed between them: then only what all
    were asked counts. Without any, everything counts.
    """

    def __init__(self, annotations: Sequence[Annotation], schemes: Sequence[Scheme] = ()) -> None:
        self._annotations, self._schemes = annotations, schemes

    def __bool__(self) -> bool:
        return bool(self.labels or self.spans or self.states or self.relations or self.findings)

    @cached_property
    def label_keys(self) -> list[str]:
        """The labels that are compared, in the first scheme's order."""
        if not self._schemes:
            return list(dict.fromkeys(key for it in self._annotations for key in it.labels))
        first, *others = (scheme.by_key for scheme in self._schemes)
        return [key for key in first if all(key in other for other in others)]

    @cached_property
    def span_types(self) -> set[str]:
        """The types of entity that are compared."""
        if not self._schemes:
            return {span.label for it in self._annotations for span in it.spans or ()}
        if any(it.spans is None for it in self._annotations):
            return set()
        return set.intersection(*(set(scheme.span_types) for scheme in self._schemes))

    @cached_property
    def relation_types(self) -> set[str]:
        """The types of relation that are compared."""
        if not self._schemes:
            return {relation.label for it in self._annotations for relation in it.relations or ()}
        if any(it.relations is None for it in self._annotations):
            return set()
        return set.intersection(*(set(scheme.relation_types) for scheme in self._schemes))

    @cached_property
    def details(self) -> dict[str, set[str]]:
        """The labels whose findings are compared, each with the details that are."""
        if not self._schemes:
            compared: dict[str, set[str]] = {}
            for finding in (each for it in self._annotations for each in it.findings or ()):
                compared.setdefault(finding.label, set()).update(finding.details)
            return compared
        if any(it.findings is None for it in self._annotations):
            return {}
        shared = {
            key: set.intersection(*(set(scheme.by_key[key].details) for scheme in self._schemes))
            for key in self.label_keys
        }
        return {key: details for key, details in shared.items() if details}

    @cached_property
    def labels(self) -> dict[str, list[str | None]]:
        """Each label that differs, with its state in each annotation."""
        states = ((key, [it.labels.get(key) for it in self._annotations]) for key in self.label_keys)
        return {key: given for key, given in states if len(set(given)) > 1}

    @cached_property
    def spans(self) -> dict[Span, list[bool]]:
        """Each span that some lack, in order, with whether each annotation has it."""
        types = self.span_types
        marked = [{span for span in it.spans or () if span.label in types} for it in self._annotations]
        unlike = set.union(*marked) - set.intersection(*marked)
        return {span: [span in own for own in marked] for span in sorted_spans(unlike)}

    @cached_property
    def states(self) -> dict[Span, list[str]]:
        """Each span that is given two states, with its state in each annotation. Empty: it has none there."""
        return {span: given for span, given in self._given_states.items() if len({*given} - {""}) > 1}

    @cached_property
    def _given_states(self) -> dict[Span, list[str]]:
        types = self.span_types
        said = [
            {span: span.state for span in it.spans or () if span.label in types} for it in self._annotations
        ]
        spans = sorted_spans(span for own in said for span in own)
        return {span: [own.get(span, "") for own in said] for span in spans}

    @cached_property
    def relations(self) -> dict[Relation, list[bool]]:
        """Each relation that some lack, in order, with whether each annotation has it."""
        linked = [set(filter(self._is_compared, it.relations or ())) for it in self._annotations]
        unlike = set.union(*linked) - set.intersection(*linked)
        return {relation: [relation in own for own in linked] for relation in sorted(unlike)}

    def _is_compared(self, relation: Relation) -> bool:
        return relation.label in self.relation_types and all(
            relation.types in scheme.links for scheme in self._schemes
        )

    @cached_property
    def findings(self) -> dict[str, list[list[Finding]]]:
        """Each label whose findings differ, with those of each annotation that not all have.

        Findings that say the same agree, whichever words they are tied to.
        """
        unshared = [own for _, own in self._parted]
        keys = dict.fromkeys(it.label for own in unshared for it in own)
        return {key: [[it for it in own if it.label == key] for own in unshared] for key in keys}

    @cached_property
    def _parted(self) -> list[tuple[list[Finding], list[Finding]]]:
        """For each annotation: its findings that all have, and its others."""
        compared = [
            [each.only(self.details[each.label]) for each in it.findings or () if each.label in self.details]
            for it in self._annotations
        ]
        in_all = reduce(and_, (Counter(it.content for it in own) for own in compared))
        parted = []
        for own in compared:
            left, shared, others = in_all.copy(), list[Finding](), list[Finding]()
            for finding in own:
                (shared if left[finding.content] > 0 else others).append(finding)
                left[finding.content] -= 1
            parted.append((shared, others))
        return parted

    @cached_property
    def agreed(self) -> Annotation:
        """Their consensus: all that is compared and does not differ, with everyone's rationales for it."""
        first, keys = self._annotations[0], (key for key in self.label_keys if key not in self.labels)
        labels = {key: first.labels[key] for key in keys if key in first.labels}
        spans = tuple(
            span.in_state("" if span in self.states else max(given))
            for span, given in self._given_states.items()
            if span not in self.spans
        )
        relations = (it for it in first.relations or () if self._is_compared(it) and it not in self.relations)
        best_tied = max((own for own, _ in self._parted), key=lambda own: sum(bool(it.ranges) for it in own))
        findings = (replace(it, asked=self._asked(it)) for it in best_tied)
        return Annotation(
            labels,
            spans if self.span_types else None,
            findings=sorted_findings(findings) if self.details else None,
            rationales=rationales_for(labels, self._annotations),
            relations=relations_among(relations, spans) if self.relation_types else None,
        )

    def _asked(self, finding: Finding) -> frozenset[str] | None:
        """Where the authors saw different details, a finding tells which of them all were asked."""
        shared = frozenset(self.details[finding.label])
        if all(shared.issuperset(scheme.by_key[finding.label].details) for scheme in self._schemes):
            return finding.asked
        return shared if finding.asked is None else shared & finding.asked
