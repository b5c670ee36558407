"""Reports whose entities, states and links the rules get partly right."""

from dataclasses import replace

from mlcore.scheme import parse_scheme
from tests.support.marked_text import gold

TYPES = """
spans:
  - {key: finding, terms: [opacity, nodule, effusion]}
  - {key: site, terms: [apex, base, hilum]}
relations:
  - {key: at, title: Located at, from: [finding], to: [site]}
  - {key: suggests, from: [finding], to: [finding], terms: [suggests]}
"""
GRAPH = parse_scheme(f"name: graph{TYPES}")
WITH_LABELS = parse_scheme(f"name: graph\nlabels: [{{key: effusion, terms: [effusion]}}]{TYPES}")
# The rules are right; link the nearer site; lack a term; misread a state; and rightly find nothing.
CASES = [
    "An [finding>at:1/present opacity] at the [site1/present base].",
    "The [site/present hilum] hides a [finding>at:1/present nodule] arising in the [site1/present apex].",
    "A [finding>at:1/present granuloma] at the [site1/present apex].",
    "The [finding/absent effusion] is history.",
    "The study is adequate.",
]


def reports(name, count, read=True, **fields):
    made = []
    for n in range(count):
        record = gold(f"{CASES[n % len(CASES)]} Study {n}.", linked=True)
        text, site = f"{record.text} Seen by {name}.", ["north", "south"][n % 2]
        record = replace(record, id=f"{name}-{n}", text=text, patient=f"{name}{n}", site=site)
        made.append(replace(record, **fields, **({} if read else {"spans": None, "relations": None})))
    return made
