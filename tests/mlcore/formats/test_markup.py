import json

import pytest

from mlcore.formats.markup import shown_text
from mlcore.predictions.labelling import label_with_rules
from mlcore.records import Record
from mlcore.scheme import load_scheme

CHEST = load_scheme("chest-xray-en")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"No pneumothorax\par Small left effusion", "No pneumothorax\nSmall left effusion"),
        (r"{\b Findings:} clear\par Caf\'e9", "Findings: clear\nCafé"),
        (
            r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 Eff" "\n" r"usion.\par}{\rtf1 Addendum.}",
            "Effusion.\n\nAddendum.",
        ),
        (r"{\rtf1\ansi\ansicpg1253 \'e1 \u-10179?\u-8994?}", "α 📞"),
        ("<b>INDICATION:</b> pneumonia\n<b>FINDINGS:</b> clear", "INDICATION: pneumonia\nFINDINGS: clear"),
        (
            "<P>No\n  mass</P>\n<p>Eff<span class=a>usion</span><BR/>Heart&nbsp;large</p>",
            "No mass\nEffusion\nHeart large",
        ),
        (
            "<html><head><style>p {}</style></head><body><!-- x -->Nodule <5 mm, <b>a<b</b></body>",
            "Nodule <5 mm, a<b",
        ),
        (
            "<table><tr><td>Effusion:</td><td>none</td></tr><tr><td>Mass</td></tr></table>",
            "Effusion: none\nMass",
        ),
        ("<div><pre>One\nTwo</pre><del>No </del>mass</div>", "One\nTwo\nmass"),
        ("<p>Seen by <NAME><o:p></o:p></p><hr noshade><s>Mass", "Seen by <NAME>\nMass"),
        ("INDICATION: Mass\nFINDINGS: Left<BR>effusion", "INDICATION: Mass\nFINDINGS: Left\neffusion"),
        ("One<br>\nTwo\n<br />Three<br>\n<br>\nFour", "One\nTwo\nThree\n\nFour"),
        ("&Eacute;panchement &lt; 1 cm", "Épanchement < 1 cm"),
    ],
)
def test_markup_gives_way_to_the_text_that_it_shows(written, shown):
    assert shown_text(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        r"PA\lateral, C:\parts\line1",
        "Nodule <5 mm, node >1 cm,  a <b and c> d",
        "Seen by <NAME> in A&E; T&O; &lt;",
        r"Pas d\'adénopathie.",
        "<script>alert(1)</script>",
    ],
)
def test_plain_text_stays_as_typed(text):
    assert shown_text(text) == text


def test_the_rules_read_a_marked_up_cell_as_its_plain_text(read):
    cells = [r"No pneumothorax\par Small left effusion", "<b>INDICATION:</b> pneumonia<br>FINDINGS: Clear."]
    content = "\n".join(["text", *cells])

    fluid, clear = (it["labels"] for it in label_with_rules(CHEST, read(content)))

    assert (fluid["effusion"], fluid["pneumothorax"]) == ("present", "absent")
    assert clear["pneumonia"] != "present"


@pytest.mark.parametrize(
    "text", ["<p>No mass.</p>\r\n<p>A <b>mass</b>.</p>", r"{\rtf1 No mass.\par A \b mass\b0 .}"]
)
def test_spans_move_with_their_words(read, text):
    start = text.rindex("mass")
    line = {"text": text, "spans": [{"label": "finding", "ranges": [[start, start + 4]]}]}

    (record,) = read(json.dumps(line), "a.jsonl", gold=True)

    assert (record.text, record.spans[0].ranges) == ("No mass.\nA mass.", ((11, 15),))


def test_an_empty_text_is_not_called_normal():
    assert [it["labels"] for it in label_with_rules(CHEST, [Record("1", "")])] == [{}]
