"""Finds a scheme's terms in a sentence, and settles which of those that overlap count."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mlcore.rules.matcher import Matcher
from mlcore.rules.plans import own_terms
from mlcore.rules.scales import option_terms
from mlcore.scheme import Scheme
from mlcore.text import language

Kind = Literal["term", "denial", "except", "site", "other site", "option", "fallback", "ignore", "keep"]


class Meaning(NamedTuple):
    kind: Kind
    label: str = ""
    option: str = ""


# What a term means, and the positions of the words that it names.
Match = tuple[Meaning, tuple[int, ...]]


@dataclass(slots=True)
class Matches:
    # With the wordings that deny a label.
    terms: list[Match]
    options: list[Match]
    fallbacks: list[Match]
    sites: list[Match]


_NOTHING = Matches([], [], [], [])


class TermFinder:
    def __init__(self, scheme: Scheme) -> None:
        self._matcher = Matcher(_meanings(scheme), language(scheme.language), inflect=True)
        # Most sentences name one of these, and they only matter beside another site.
        own_sites = [(term, Meaning("site", label.key)) for label in scheme.labels for term in label.sites]
        self.own_sites = Matcher(own_sites, language(scheme.language), inflect=True)

    def find(self, words: list[str]) -> Matches | None:
        """Each kind of match in the sentence's order, or None if the scheme leaves the sentence out."""
        matches = self._matcher.find_all(words)
        if not matches:
            return _NOTHING
        kinds = {meaning.kind for meaning, _ in matches}
        if "ignore" in kinds and "keep" not in kinds:
            return None
        if len(matches) == 1 and ("term" in kinds or "denial" in kinds):
            return Matches(matches, [], [], [])
        sites = []
        # A site only matters to a mention, or as a heading.
        if "other site" in kinds and ("term" in kinds or "denial" in kinds or ":" in words):
            others = [match for match in matches if match[0].kind == "other site"]
            sites = sorted(others + self.own_sites.find_all(words), key=start_of)
        if "except" in kinds:
            matches = without_exceptions(matches)
        terms = longest_matches([match for match in matches if match[0].kind == "term"], labels_compete=True)
        if "denial" in kinds:
            # One "normal" may deny several labels, so a denial competes only within its own.
            denials = [match for match in matches if match[0].kind == "denial"]
            terms = longest_matches(sorted(terms + denials, key=start_of), labels_compete=False)
        if ":" in words:
            terms = _without_repeated_field_name(terms, words.index(":"))
        if "option" not in kinds:
            return Matches(terms, [], [], sites)
        options = longest_matches(
            [match for match in matches if match[0].kind == "option"], labels_compete=False
        )
        return Matches(terms, options, [match for match in matches if match[0].kind == "fallback"], sites)


def start_of(match: Match) -> int:
    return match[1][0]


def _meanings(scheme: Scheme) -> Iterator[tuple[str, Meaning]]:
    yield from ((term, Meaning("ignore")) for term in scheme.ignore_sentences)
    yield from ((term, Meaning("keep")) for term in scheme.keep_sentences)
    for label in scheme.classified.labels:
        # A choice's own terms only name its scale.
        if label.HAS_PRESENCE:
            terms = own_terms(label, language(scheme.language))
            yield from ((term, Meaning("term", label.key)) for term in terms)
        yield from ((term, Meaning("denial", label.key)) for term in label.denied_by)
        yield from ((term, Meaning("other site", label.key)) for term in label.other_sites)
        yield from ((term, Meaning("except", label.key)) for term in label.exceptions)
        yield from ((term, Meaning("fallback", label.key)) for term in label.fallback)
        for option, terms in option_terms(label).items():
            yield from ((term, Meaning("option", label.key, option)) for term in terms)


def without_exceptions(matches: list[Match]) -> list[Match]:
    """Drop the matches that share a word with an exception of their label, unless they are longer."""
    longest: dict[tuple[str, int], int] = {}
    for meaning, named in matches:
        if meaning.kind == "except":
            for position in named:
                longest[meaning.label, position] = max(len(named), longest.get((meaning.label, position), 0))
    return [
        (meaning, named)
        for meaning, named in matches
        if all(longest.get((meaning.label, position), 0) < len(named) for position in named)
    ]


def longest_matches(matches: list[Match], *, labels_compete: bool) -> list[Match]:
    """Give each word to the longest match that names it. Equally long matches of other labels share it."""
    if len(matches) < 2:
        return matches
    positions = [position for _, named in matches for position in named]
    if len(positions) == len(matches) or len(set(positions)) == len(positions):
        # No match is longer than another, or none overlaps another.
        return list(dict.fromkeys(matches))
    kept = []
    owners: dict[int, list[tuple[int, str]]] = {}
    for meaning, named in sorted(matches, key=lambda match: (-len(match[1]), match[1][-1] - match[1][0])):
        rivals = [owner for position in named for owner in owners.get(position, ())]
        if not any(
            key == meaning.label or (labels_compete and length > len(named)) for length, key in rivals
        ):
            kept.append((meaning, named))
            for position in named:
                owners.setdefault(position, []).append((len(named), meaning.label))
    return sorted(kept, key=start_of)


def _without_repeated_field_name(terms: list[Match], colon: int) -> list[Match]:
    """In "Effusion: no effusion" the first word only names the field."""
    answered = {meaning.label for meaning, named in terms if named[0] > colon}
    return [
        (meaning, named)
        for meaning, named in terms
        if not (named[0] <= 2 and named[-1] == colon - 1 and meaning.label in answered)
    ]
