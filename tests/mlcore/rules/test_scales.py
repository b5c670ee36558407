"""Ordered choices and planned labels. The sentences are invented and model-labelled."""

from functools import cache

import pytest

from mlcore.rules import RuleLabeler
from mlcore.scheme import build_scheme

OPTIONS = ["1", "2", "3", "0", "4", "4A", "4B", "4C", "5", "6"]
SCALES = {
    "bare": {"ordered": True, "options": OPTIONS},
    "terms": {"ordered": True, "options": {it: [f"(BI-RADS|ACR) {it}"] for it in OPTIONS}},
    "named": {"key": "overall", "ordered": True, "terms": ["BI-RADS", "ACR"], "options": OPTIONS},
    "unordered": {"options": {it: [f"BI-RADS {it}"] for it in OPTIONS}},
}
SPELLINGS = """
en 1 BI-RADS 1: Negative
en 1 No evidence of malignancy (BI-RADS 1).
en 2 BI-RADS®: 2
en 2 BIRADS2
en 3 Bi\u2011Rads™\u00a0category  3, 6-month follow-up.
en 2 BI-RADS ASSESSMENT: 2 - Benign.
en 2 ACR BI-RADS Final Assessment Category:|2. Benign
en 4B BI - RADS IVb
en 4A BI-RADS cat. 4 A
en 4C BI-RADS 4(c), high suspicion.
en 4 BI-RADS 4 a biopsy is advised.
en 5 BI-RADS (5th edition) category V.
en 3 BI-RADS Ⅲ at 4 o'clock.
en 2 The BI-RADS is 2.
en - No BI-RADS 4 or 5 lesions.
en - BI-RADS lexicon was used. 2 views.
en - INDICATION: BI-RADS 4 outside.|FINDINGS: Nothing.
fr 4 Examen classé BI-RADS 4 à droite.
fr 2 Catégorie BI-RADS : 2
es 4 BI-RADS 4 a la derecha.
es 4A Categoría BIRADS 4a.
de 3 BI-RADS-Kategorie III.
da 2 BI-RADS kategori 2 i højre bryst.
el 4B Κατηγορία BI-RADS 4b.
"""
HIGHEST = """
en 5 Right: BI-RADS 2. Left: BI-RADS 5
en 5 BI-RADS: right 2, left 5.
en 4 BI-RADS 2 on the right and 4 on the left.
en 5 BI-RADS assessment|Right breast: Category 2, benign.|Left breast: Category 5.
en 2 BI-RADS 2. Breast density category 3.
en 4 Previously BI-RADS 3. Now BI-RADS 4
en 2 Previously BI-RADS 4. Now BI-RADS 2.
en 2 Previously BI-RADS 4, now 2.
en 2 BI-RADS: previously 4, now 2
en 2 Downgraded from BI-RADS 4 to 2.
en 2 BI-RADS downgraded from 4 to 2.
en 2 The BI-RADS 4 mass is now BI-RADS 2.
en 2 BI-RADS 2 (previously BI-RADS 4).
en 4 BI-RADS 4 (previously 3).
en 2 BI-RADS 2 (was 4).
en 2 BI-RADS 4 on the prior study. BI-RADS 2 today.
en 2 On the prior study, this was BI-RADS 4. Assessment: BI-RADS 2.
en 1 The mammogram of 2019 was BI-RADS 3. BI-RADS 1.
en 2 The mass previously reported as suspicious (BI-RADS 4) has gone. BI-RADS 2.
en 5 Right BI-RADS 5, left now BI-RADS 2.
en 5 Right: previously biopsied mass BI-RADS 5. Left: BI-RADS 2.
en 2 Unchanged from prior study: BI-RADS 2.
en 3 Previously BI-RADS 3, unchanged.
en - Previously BI-RADS 3.
en 3 BI-RADS 3. If it grows, it would be BI-RADS 4.
en 2 The finding, BI-RADS 3 in March 2021, is stable. BI-RADS 2.
en 1 Recall from screening (BI-RADS 0). Final assessment: BI-RADS category one.
en 2 BI-RADS 4 -> 2
en 2 Previously BI-RADS 4. Now 2.
en 2 BI-RADS 2, compared with prior BI-RADS 3.
en 2 BI-RADS 2. A BI-RADS 4 or 5 result requires biopsy.
en 2 Previous: BI-RADS 4. Today: BI-RADS 2.
en 5 Lesion 1: BI-RADS 2. Lesion 2: BI-RADS 3. Lesion 3: BI-RADS 4. Lesion 4: BI-RADS 5.
en 2 BI-RADS 4.|ADDENDUM: The BI-RADS category above is incorrect. It should be 2.
en 0 Right BI-RADS 2. Left BI-RADS 0.
en 2 BI-RADS 4.||ADDENDUM: The correct assessment is BI-RADS 2.
en 2 BI-RADS 4.|Addendum|Outside films show stability. BI-RADS 2.
en 2 BI-RADS 4. Correction: BI-RADS 4 was entered in error and should read BI-RADS 2.
en 2 ADDENDUM: BI-RADS 2.||FINDINGS: A mass. BI-RADS 4.
en 4 BI-RADS 4.||ADDENDUM: The patient was told.
en 5 Right: BI-RADS 3. Left: BI-RADS 5.|Addendum: the right breast is BI-RADS 2.
en 2 BI-RADS 2.||BI-RADS 0 incomplete, BI-RADS 1 negative, BI-RADS 2 benign, BI-RADS 3 probably benign
en 1 BI-RADS 1.|BI-RADS categories: 0 = incomplete; 1 = negative; 2 = benign; 3 = probably benign
en 3 BI-RADS 3||Key|BI-RADS 1: negative|BI-RADS 2: benign|BI-RADS 3|BI-RADS 4A|BI-RADS 4B|BI-RADS 5
en 1 IMPRESSION:|1. Normal, BI-RADS 1.|2. Screening in a year.|3. Dense breasts.|4. Letter sent.
fr 4 BI-RADS 2 à droite, 4 à gauche.
fr 2 Masse précédemment classée BI-RADS 4, reclassée BI-RADS 2.
fr 2 BI-RADS 2 (contre BI-RADS 3 en 2020).
fr 3 BI-RADS 5.|Rectificatif : il faut lire BI-RADS 3.
es 2 Previamente BI-RADS 4, ahora 2.
es 2 Pasa de BI-RADS 3 a BI-RADS 2.
es 5 Mama derecha: BI-RADS 2. Mama izquierda: BI-RADS 5.
de 2 Zuvor BI-RADS 4, jetzt BI-RADS 2.
de 2 BI-RADS 4.|Nachtrag: BI-RADS 2.
da 2 Nedgraderet fra BI-RADS 4 til 2.
el 2 Προηγουμένως BI-RADS 4, τώρα BI-RADS 2.
"""
PLANS = """
en present Recommend CT in 6 months.
en present CT follow-up is advised.
en present Stable nodule on this CT, recommend MRI.
en present Chest CT. A 6 mm nodule. Follow-up CT.
en present No nodules, CT in 12 months.
en present RECOMMENDATION: Low-dose CT.
en present Recommend following this with CT.
en present Biopsy is not needed, but CT is recommended.
en present Attention on follow-up.
en uncertain CT could be considered.
en uncertain Consider MRI.
en uncertain If the patient is at high risk, CT in 12 months.
en absent No follow-up needed.
en absent No further imaging follow-up is recommended.
en absent The nodule does not require follow-up.
en absent Follow-up CT is not indicated.
en unmentioned Follow-up CT of the chest.|The lungs are clear.
en absent Follow-up: none.
en unmentioned Annual CT.|No nodules.
en unmentioned The recommended follow-up CT shows no change.
en unmentioned Stable since the CT of 2019.
en unmentioned A nodule is seen on this CT.
en unmentioned Compared with prior CT, it has grown.
en unmentioned Recommend comparison with prior CT.
en unmentioned Clear lungs. Follow-up CT at 3 months showed no growth.
en unmentioned IMPRESSION: No CT evidence of embolism.
en unmentioned IMPRESSION: Stable on 6-month follow-up CT.
fr present Un scanner de contrôle est recommandé.
fr present Nodule à contrôler par scanner dans 3 mois.
fr uncertain Une IRM pourrait être utile.
fr absent Pas de surveillance nécessaire.
fr unmentioned Nodule stable par rapport au scanner du 12/03/2019.
es present Se recomienda control con TC en 6 meses.
es uncertain Valorar RM.
es absent No precisa seguimiento.
es unmentioned Sin cambios respecto a TC previa.
de present Eine CT-Kontrolle in 6 Monaten wird empfohlen.
de uncertain Ggf. MRT.
de absent Keine Verlaufskontrolle erforderlich.
de unmentioned Konstant zum CT vom 12.03.2019.
da present Kontrol CT om 3 måneder anbefales.
da absent Ingen indikation for kontrol.
da unmentioned Uændret siden CT fra 2019.
el present Συνιστάται επανέλεγχος με αξονική σε 6 μήνες.
el absent Δεν απαιτείται επανέλεγχος.
el unmentioned Σταθερό σε σύγκριση με την προηγούμενη αξονική.
"""


def labeler(language="en", **label):
    return RuleLabeler(build_scheme({"name": "test", "language": language, "labels": [label]}))


@cache
def rater(style, language):
    return labeler(language, **{"key": "birads", "kind": "choice"} | SCALES[style])


@cache
def planner(language):
    return labeler(language, key="follow_up", planned=True)


def misread(cases, labeler_of):
    faults = []
    for language, expected, text in (line.split(" ", 2) for line in cases.strip().split("\n")):
        given = next(iter(labeler_of(language).label(text.replace("|", "\n")).labels.values()), "-")
        if given != expected:
            faults.append(f"{given}, not {expected}: {text}")
    return "\n".join(faults)


@pytest.mark.parametrize("style", SCALES)
def test_a_category_is_read_however_it_is_spelt(style):
    assert not misread(SPELLINGS, lambda language: rater(style, language))


@pytest.mark.parametrize("style", ["bare", "terms", "named"])
def test_the_highest_current_category_wins(style):
    assert not misread(HIGHEST, lambda language: rater(style, language))


def test_the_evidence_is_the_winning_category():
    text = "Right: BI-RADS 2. Left: BI-RADS® category 5."
    assert [text[a:b] for a, b in rater("bare", "en").label(text).evidence["birads"]] == [
        "BI-RADS® category 5"
    ]


def test_a_subcategory_falls_back_on_its_category_and_an_unlisted_one_gives_nothing():
    rules = labeler(key="pi_rads", kind="choice", ordered=True, options=["3", "4"])
    assert rules.label("PI-RADS v2.1 score: 4b").labels == {"pi_rads": "4"}
    assert rules.label("PI-RADS 2").labels == {}


def test_options_that_are_words_count_beside_the_name_of_their_scale():
    rules = labeler(key="stenosis", kind="choice", ordered=True, options=["mild", "moderate", "severe"])
    assert rules.label("Severe emphysema, mild stenosis. Stenosis: moderate.").labels == {
        "stenosis": "moderate"
    }
    assert rules.label("Previously severe stenosis, now mild stenosis.").labels == {"stenosis": "mild"}


def test_a_planned_label_counts_what_is_advised_and_not_what_was_done():
    assert not misread(PLANS, planner)


@pytest.mark.parametrize(
    ("key", "options", "text", "expected"),
    [
        ("li_rads", ["LR-3", "LR-4", "LR-5"], "One LR-3 and one LR 5.", "LR-5"),
        ("tirads", ["TR3", "TR4", "TR5"], "A TR3 nodule, and another of TI-RADS 4.", "TR4"),
        ("bosniak", ["I", "II", "IIF", "III"], "Bosniak 2F cyst. Bosniak I cyst.", "IIF"),
        ("stage", ["T1", "T2", "T3"], "Bright on T3. Stage: T2.", "T2"),
        ("uptake", ["-", "+"], "Uptake +.", None),
    ],
)
def test_other_scales_need_no_terms(key, options, text, expected):
    rules = labeler(key=key, kind="choice", ordered=True, options=options)
    assert rules.label(text).labels.get(key) == expected


def test_a_choice_under_a_parent_takes_its_options_and_categories():
    labels = [
        {"key": "mass", "terms": ["mass"]},
        {"key": "grade", "kind": "choice", "parent": "mass", "ordered": True, "options": ["mild", "severe"]},
        {"key": "birads", "kind": "choice", "parent": "mass"} | SCALES["unordered"],
    ]
    rules = RuleLabeler(build_scheme({"name": "test", "labels": labels}))
    said = rules.label("Severe mass. Mild mass. BI-RADS® 2: Negative.").labels
    assert said == {"mass": "present", "grade": "severe", "birads": "2"}
