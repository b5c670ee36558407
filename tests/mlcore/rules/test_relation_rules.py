import pytest

from mlcore.rules import RelationRules, SpanRules
from mlcore.scheme import load_scheme

GRAPH = load_scheme("radiology-graph-en")
SPANS, LINKS = SpanRules(GRAPH), RelationRules(GRAPH)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Small left pleural effusion. No pneumothorax.",
            "Small modifies effusion; left modifies pleural; effusion located_at pleural",
        ),
        (
            "Opacity in the lobe, concerning for aspiration.",
            "Opacity located_at lobe; Opacity suggests aspiration; aspiration located_at lobe",
        ),
        (
            "The effusion is small, with basilar atelectasis.",
            "small modifies effusion; atelectasis located_at basilar",
        ),
        ("The effusion is small without atelectasis.", "small modifies effusion"),
        ("Effusion, small, with atelectasis.", "small modifies Effusion"),
        ("Old, healed fracture.", "Old modifies fracture"),
        ("Right and left lung.", "Right modifies lung; left modifies lung"),
        ("Mild cephalization, no edema.", ""),
        ("No pneumothorax or pleural effusion.", "effusion located_at pleural"),
        ("Heart is not enlarged and lungs are clear.", "enlarged located_at Heart; clear located_at lungs"),
    ],
)
def test_the_rules_link_within_a_phrase_first_and_follow_terms(text, expected):
    links = LINKS.link(text, SPANS.spans(text))

    assert (
        "; ".join(f"{it.source.words(text)} {it.label} {it.target.words(text)}" for it in links) == expected
    )
