import functools

import pytest

from mlcore.rules import RuleLabeler
from mlcore.scheme import build_scheme


@pytest.fixture(scope="session")
def labeler_for():
    """Makes a labeler whose one label, `x`, has the given terms."""

    @functools.cache
    def make(*terms, language="en", exceptions=(), **options):
        label = {"key": "x", "terms": terms, "except": exceptions}
        return RuleLabeler(build_scheme({"name": "one", "language": language, "labels": [label], **options}))

    return make


@pytest.fixture(scope="session")
def matched(labeler_for):
    """The stretches of a text that a term matches."""

    def match(term, text, **options):
        return [text[slice(*mention.range)] for mention in labeler_for(term, **options).label(text).mentions]

    return match
