"""Which sentences an edit of a scheme can affect. Any edit but one of terms is taken to affect them all."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Self

from mlcore.rules.layout import Tokens
from mlcore.rules.matcher import Matcher
from mlcore.scheme import Label, Scheme
from mlcore.text import language

# The rules read these of neither scheme nor label.
_UNREAD = {"name", "description", "spans", "relations", "labels"}
# These act only where they match.
_SCHEMES_TERMS = ("ignore_sentences", "keep_sentences")
_LABELS_TERMS = ("terms", "exceptions", "denied_by", "sites", "other_sites")
_SENTENCES_REMEMBERED = 50_000


def as_the_rules_see(scheme: Scheme) -> str:
    """A scheme as JSON, without what cannot change the rules' answers, and with its terms set apart."""
    terms = [getattr(scheme, name) for name in _SCHEMES_TERMS]
    rest = [scheme.model_dump(mode="json", exclude={*_UNREAD, *_SCHEMES_TERMS})]
    for label in scheme.labels:
        apart = _LABELS_TERMS if _has_plain_terms(label, scheme) else ()
        terms += [getattr(label, name) for name in apart]
        rest.append(label.model_dump(mode="json", exclude={"definition", *(("title", *apart) * bool(apart))}))
    return json.dumps({"terms": terms, "rest": rest})


def _has_plain_terms(label: Label, scheme: Scheme) -> bool:
    """Choices, plans and details also go by whether a label has terms, and by its title."""
    return label.HAS_PRESENCE and not label.planned and not scheme.has_values


class TermChange:
    """The terms in which two schemes differ."""

    def __init__(self, terms: set[str], code: str) -> None:
        self._language = language(code)
        self._matcher = Matcher([(term, "") for term in sorted(terms)], self._language, inflect=True)
        self.affects = lru_cache(_SENTENCES_REMEMBERED)(self._affects)

    @classmethod
    def between(cls, earlier: str, scheme: Scheme) -> Self | None:
        """`earlier` is from `as_the_rules_see`. None: they differ in more than terms."""
        then, now = json.loads(earlier), json.loads(as_the_rules_see(scheme))
        # As text, since the order of a choice's options matters.
        if json.dumps(then["rest"]) != json.dumps(now["rest"]):
            return None
        return cls(set(_differing(then["terms"], now["terms"])), scheme.language)

    def _affects(self, sentence: str) -> bool:
        """Whether one of the terms is in it, with or without the marks that its layout implies."""
        tokens = Tokens(sentence)
        return bool(
            self._matcher.find_all(tokens.words)
            or (tokens.punctuate(self._language) and self._matcher.find_all(tokens.words))
        )


def _differing(then: list[Any], now: list[Any]) -> Iterator[str]:
    for before, after in zip(then, now, strict=True):
        yield from {*before} ^ {*after}
        # Of two terms that match the same words, the first gives the mention.
        if (common := [it for it in before if it in after]) != [it for it in after if it in before]:
            yield from common
