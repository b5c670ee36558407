"""Drafts for an admin to try: labels from a question, and terms for a label. No report is sent."""

import unicodedata
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from mlcore.errors import Refusal
from mlcore.llm.asking import explained
from mlcore.llm.questions import TEXT, list_of, object_of, one_of
from mlcore.llm.server import Failed, Server
from mlcore.rules import RuleLabeler
from mlcore.scheme import KINDS, Label, Scheme, build_scheme, key_from, literal_term
from mlcore.text import language

MOST_LABELS, MOST_TERMS = 20, 20
_LONGEST_NAME, _LONGEST_DEFINITION, _MOST_TOKENS = 100, 600, 3000

_FOR_LABELS = """\
You help a radiologist to plan a study of radiology reports, which are written in {language}.
The user gives the study's question. Draft the fewest labels that a reader must give each report to answer it.

Reply with JSON alone: {{"labels": [...]}}. Each label has these fields:
- title: a few words.
- definition: one or two sentences that tell a reader when it applies.
- kind: {kinds}.
- terms: the wordings by which such reports name it, in {language}, without denials.
- options: for a choice, its options. Otherwise [].
- unit: for a number, its unit. Otherwise "".
- details: those that the question needs for each finding, of: {details}. Otherwise []."""
_FOR_TERMS = """\
You help a radiologist to find a label in radiology reports, which are written in {language}.
The user gives the label and the terms that it has. List other wordings by which such reports name it:
synonyms, abbreviations and descriptions, in {language}, of one to four words, without denials.

Reply with JSON alone: {{"terms": ["..."]}}"""


def draft_labels(server: Server, scheme: Scheme, question: str) -> list[Label]:
    """Labels that could join the scheme. What the model gets wrong is left out."""
    task = _FOR_LABELS.format(
        language=language(scheme.language).name,
        kinds="; ".join(f"{name} ({kind.DESCRIPTION})" for name, kind in KINDS.items()),
        details=", ".join(scheme.detail_types),
    )
    fields = {"title": TEXT, "definition": TEXT, "kind": one_of(KINDS), "terms": list_of(TEXT)}
    fields |= {"options": list_of(TEXT), "unit": TEXT, "details": list_of(one_of(scheme.detail_types))}
    drafts: dict[str, Label] = {}
    for given in _listed(server, task, question, "labels", object_of(fields)):
        with suppress(Refusal):
            label = _label(scheme, given if isinstance(given, dict) else {})
            drafts.setdefault(label.key, label)
    if not drafts:
        raise Refusal("The language model drafted no label that can be used. Ask in other words.")
    return list(drafts.values())[:MOST_LABELS]


def propose_terms(server: Server, scheme: Scheme, key: str) -> list[str]:
    """Wordings in which the rules do not find the label yet."""
    label, rules = scheme.by_key[key], RuleLabeler(scheme)
    task = _FOR_TERMS.format(language=language(scheme.language).name)
    about = "\n".join([label.title, label.definition, f"Terms: {'; '.join(label.wordings) or 'none'}"])
    terms = _terms(_listed(server, task, about, "terms", TEXT))
    return [term for term in terms if key not in rules.label(term).evidence][:MOST_TERMS]


def _listed(server: Server, task: str, said: str, name: str, item: dict[str, Any]) -> list[Any]:
    from mlcore.llm.client import Client

    messages = [{"role": "system", "content": task}, {"role": "user", "content": said}]
    with closing(Client(server)) as client:
        try:
            given = client.complete(messages, object_of({name: list_of(item)}), _MOST_TOKENS).get(name)
        except Failed as failed:
            raise Refusal(
                f"The language model at {server.host} failed: {explained(failed.failure)}"
            ) from None
    return given if isinstance(given, list) else []


def _label(scheme: Scheme, given: dict[str, Any]) -> Label:
    title = _line(given.get("title"))
    kind = KINDS.get(str(given.get("kind")).lower()) or KINDS[Label.model_fields["kind"].default]
    own = {
        "terms": _terms([title, *_lines(given.get("terms"))])[:MOST_TERMS],
        "options": {option: _terms([option]) for option in _lines(given.get("options"))},
        "unit": _line(given.get("unit")),
        "details": [key for key in dict.fromkeys(_lines(given.get("details"))) if key in scheme.detail_types],
    }
    fields: dict[str, Any] = {name: value for name, value in own.items() if name in kind.FIELDS}
    if fields.get("options"):
        # They are found by their own terms.
        fields.pop("terms", None)
    definition = _line(given.get("definition"), _LONGEST_DEFINITION)
    fields |= {"key": key_from(title), "title": title, "definition": definition, "kind": kind.NAME}
    return build_scheme({"name": "draft", "details": scheme.details, "labels": [fields]}).labels[0]


def _terms(given: list[Any]) -> list[str]:
    """Nothing in them is read as the syntax of terms."""
    terms = []
    for words in _lines(given):
        with suppress(Refusal):
            terms.append(literal_term(words))
    return list(dict.fromkeys(terms))


def _lines(given: object) -> Iterator[str]:
    return filter(None, map(_line, given if isinstance(given, list) else ()))


def _line(given: object, longest: int = _LONGEST_NAME) -> str:
    words = str(given) if isinstance(given, str | int | float) else ""
    plain = "".join(" " if unicodedata.category(it).startswith("C") else it for it in words)
    return " ".join(plain.split())[:longest].strip()
