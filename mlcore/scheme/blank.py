"""A scheme to start from, for a question that no built-in scheme asks."""

from collections.abc import Sequence

from mlcore.errors import Refusal
from mlcore.scheme.fields import key_from
from mlcore.scheme.loading import build_scheme
from mlcore.scheme.scheme import Scheme
from mlcore.scheme.terms import literal_term

BLANK = "blank"


def blank_scheme(name: str, language: str, titles: Sequence[str]) -> Scheme:
    """A finding for each title, with the title as its first term. With no title, one label to rename."""
    labels: dict[str, dict[str, object]] = {}
    for title in filter(None, map(str.strip, titles)):
        key = key_from(title)
        if not key.strip("_"):
            raise Refusal(f"The label “{title}” has no letter or digit. Name it with a word.")
        if key in labels:
            raise Refusal(f"The label “{title}” is there twice. Keep one.")
        labels[key] = {"key": key, "title": title, "terms": [literal_term(title)]}
    fields = {"name": name.strip()[:100] or BLANK, "language": language}
    return build_scheme(fields | {"labels": [*labels.values()] or [{"key": "finding"}]})
