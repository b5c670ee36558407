"""Where annotations of one report differ, and what they agree on."""

from collections.abc import Sequence
from functools import cached_property

from mlcore.annotation.annotation import Annotation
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
        return bool(self.labels or self.spans)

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
    def agreed(self) -> Annotation:
        """Their consensus: all that is compared and does not differ."""
        first, keys = self._annotations[0], (key for key in self.label_keys if key not in self.labels)
        labels = {key: first.labels[key] for key in keys if key in first.labels}
        spans = (it for it in first.spans or () if it.label in self.span_types and it not in self.spans)
        return Annotation(labels, sorted_spans(spans) if self.span_types else None)
