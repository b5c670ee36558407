"""The entities that a scheme finds before any gold, which a model's scores are set beside."""

from collections.abc import Iterable, Iterator

from mlcore.annotation import Span
from mlcore.scheme import Scheme
from mlcore.spans import merging
from mlcore.spans.gazetteer import learn_gazetteer
from mlcore.spans.rules import SpanRules


def baseline_spans(scheme: Scheme, texts: Iterable[str]) -> Iterator[list[Span]]:
    """The rules' and the terminologies' names, as `goldread label --scheme` gives them, without codes."""
    rules = SpanRules(scheme)
    finder = learn_gazetteer(scheme, [], rules).finder
    for text in texts:
        yield sorted(merging.likely(finder.weigh(text, [entity.span for entity in rules.find(text)])))
