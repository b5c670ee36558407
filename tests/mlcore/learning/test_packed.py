"""A packed corpus gives what the rules give, and a changed term is never missed."""

import random
from itertools import compress

import numpy as np
import pytest

from mlcore.classify import PackedCorpus, read_corpus
from mlcore.rules import RuleLabeler, TermChange, as_the_rules_see
from mlcore.scheme import build_scheme, load_scheme, parse_scheme
from mlcore.synthetic import chest_ct_reports, chest_xray_reports

SPANISH = """
name: tórax
language: es
ignore_sentences: [aviso legal]
labels:
  - {key: pleura}
  - {key: derrame, parent: pleura, terms: [derrame, hidrotórax], except: [derrame pericárdico]}
  - {key: nodulo, terms: [nódulo, masa], other_sites: [tiroides]}
"""
TEXTS = [
    "Derrames bilaterales.",
    "Derrame pericardico.",
    "LIQUIDO escaso pleural. Sin nodulos.",
    "Aviso legal: el derrame puede no verse.",
    "Nódulo en tiroides y pulmón.",
    "Nódulos hepáticos. Micronodulación.",
    "Pleura: normal.",
    "",
    "INDICACIÓN: derrame.\nHALLAZGOS: Hidrotorax \ud800.",
]


def described(corpus):
    tokens, wordings = corpus.tokens, corpus.wordings
    arrays = corpus.rules, corpus.holds.indices, corpus.holds.indptr, corpus.strength, corpus.stated
    arrays += tokens.word, tokens.stance, tokens.start, tokens.first, corpus.contexts.indices
    said = [[list(words.items()) for words in it] for it in wordings.of(range(len(corpus)))]
    results = [(it, it.values, [one.evidence for one in it.findings or ()]) for it in corpus.results]
    return corpus.sentences, results, tokens.hashes, said, [it.tolist() for it in arrays]


@pytest.mark.parametrize(
    ("name", "make"), [("chest-xray-en", chest_xray_reports), ("chest-ct-en", chest_ct_reports)]
)
def test_cut_joined_and_stored_it_unpacks_as_the_rules_read_it(name, make):
    scheme, draw = load_scheme(name), random.Random(0)
    texts = [it.text for it in make(100)] + TEXTS
    parts = [PackedCorpus.of(read_corpus(scheme, texts[at : at + 53])) for at in range(0, len(texts), 53)]
    whole = PackedCorpus.joined([PackedCorpus.from_arrays(it.as_arrays()) for it in parts])
    for size in (0, 1, 40, len(texts)):
        rows = draw.sample(range(len(texts)), size)
        own = [texts[row] for row in rows]

        unpacked = whole.only(np.array(rows, dtype=int)).unpack(scheme, own)

        assert described(unpacked) == described(read_corpus(scheme, own))


@pytest.mark.parametrize(
    ("old", "new", "affected"),
    [
        ("[derrame, hidro", "[derrame, líquido ... pleural, hidro", [2]),
        ("[derrame, hidrotórax]", "[derrame]", [8]),
        ("[nódulo, masa]", "[nódulo, masa, '*nodulac*']", [5]),
        ("[nódulo, masa]", "[masa, nódulo]", [2, 4, 5]),
        (", except: [derrame pericárdico]", "", [1]),
        ("[tiroides]", "[tiroides, hepático]", [5]),
        ("other_sites", "sites: [pulmón], other_sites", [4]),
        ("{key: pleura}", "{key: pleura, denied_by: ['pleura: normal'], title: Pleuras}", [6]),
        ("[aviso legal]", "[bilateral]", [0, 3]),
        ("labels:", "keep_sentences: [puede]\nlabels:", [3]),
        ("name: tórax", "name: otro", []),
        ("language: es", "language: fr", None),
        ("labels:", "ignore_sections: []\nlabels:", None),
        ("parent: pleura, ", "", None),
        ("labels:", "labels:\n  - {key: nuevo}", None),
        ("{key: nodulo,", "{key: nodulo, kind: flag,", None),
    ],
)
def test_an_edit_affects_the_reports_that_have_its_terms_or_else_all(old, new, affected):
    before, after = parse_scheme(SPANISH), parse_scheme(SPANISH.replace(old, new))

    change = TermChange.between(as_the_rules_see(before), after)

    if affected is None:
        assert change is None
        return
    is_affected = PackedCorpus.of(read_corpus(before, TEXTS)).affected_by(change)
    assert np.flatnonzero(is_affected).tolist() == affected
    others = list(compress(TEXTS, ~is_affected))
    assert described(read_corpus(before, others)) == described(read_corpus(after, others))


def test_random_edits_of_terms_change_nothing_in_the_reports_that_they_do_not_affect():
    scheme, draw = load_scheme("chest-xray-en"), random.Random(0)
    texts = [it.text for it in chest_xray_reports(120)]
    corpus = read_corpus(scheme, texts, with_results=True)
    packed, changed, spared = PackedCorpus.of(corpus), 0, 0
    for _ in range(8):
        fields = scheme.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        label = draw.choice([it for it in fields["labels"] if len(it.get("terms", ())) > 1])
        word = draw.choice([it for it in draw.choice(texts).split() if it.isalpha()])
        label["terms"].pop(draw.randrange(len(label["terms"])))
        label.setdefault(draw.choice(["terms", "except", "denied_by", "other_sites"]), []).append(word)
        edited = build_scheme(fields)
        is_affected = packed.affected_by(TermChange.between(as_the_rules_see(scheme), edited))
        differs = np.array(list(map(RuleLabeler(edited).label, texts))) != np.array(corpus.results)

        assert not (differs & ~is_affected).any()
        changed, spared = changed + differs.sum(), spared + (~is_affected).sum()
    assert min(changed, spared) > 50
