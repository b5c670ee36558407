"""Details, numbers, ordered choices and planned labels in the scheme editor."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.services import scheme_edits
from annotator.services.archive import importing
from annotator.services.reading import queue
from mlcore.annotation import Finding
from mlcore.records import Record
from mlcore.scheme import dump_scheme, load_scheme, parse_scheme
from tests.support.scheme_pages import edit, opened, told

SCHEME = parse_scheme("""
name: ct
details:
  - {key: density, options: {solid: [solid], ground_glass: [ground-glass], fatty: []}}
  - {key: attenuation, unit: HU, minimum: -1000, terms: [attenuation]}
labels:
  - {key: nodule, terms: [nodule], details: [size, density, side, attenuation]}
  - {key: follow_up, planned: true, terms: [CT], details: [interval]}
  - {key: category, kind: choice, ordered: true, terms: [Lung-RADS], options: ["1", "2"]}
  - {key: aorta, kind: number, unit: mm, minimum: 0, maximum: 99.5, terms: [aorta]}
""")
TEXT = "A solid 9 mm nodule in the right upper lobe. The aorta measures 35 mm. Ejection fraction 55%."


@pytest.fixture
def ct(lab):
    scheme_edits.add_version(lab.project, SCHEME)
    finding = Finding("nodule", details={"size": 9, "axes": (9,), "density": "solid"})
    gold = Record("ct-1", TEXT, labels={"nodule": "present", "aorta": "35"}, findings=(finding,))
    importing.store(lab.project, [gold], ["ct"])
    lab.project.reports.update(split="train")
    return lab


def tree_row(lab, key):
    return next(
        it for it in lab.client(lab.ada).get(lab.url("scheme/")).context["rows"] if it["label"].key == key
    )


def tried(lab, path, **changes):
    client, url = lab.client(lab.ada), lab.url(f"scheme/{path}")
    started = client.post(url, opened(client, url) | changes, headers={"HX-Request": "true"})
    lab.work()
    return client.get(started.url)


def test_saving_any_page_untouched_loses_nothing(ct):
    paths = [f"labels/{key}/" for key in SCHEME.by_key] + [f"details/{key}/" for key in SCHEME.detail_types]
    for path in [*paths, "options/"]:
        assert told(edit(ct, path)) == "Nothing has changed.", path
    edit(ct, "labels/nodule/", title="Lung nodule")
    assert ct.project.scheme.by_key["nodule"].details == ("size", "density", "side", "attenuation")
    assert ct.project.scheme.details == SCHEME.details


def test_details_are_added_changed_and_removed_and_each_version_says_so(ct):
    edit(ct, "add-detail/", title="Margin", option_1="smooth", option_2="spiculated", labels=["nodule"])
    edit(ct, "details/size/", maximum="200")
    edit(ct, "labels/follow_up/", planned=False)
    assert ct.project.scheme.by_key["nodule"].details[-1] == "margin"
    assert ct.project.scheme.detail_types["size"].maximum == 200

    edit(ct, "details/margin/remove/")
    edit(ct, "details/size/remove/")

    assert (ct.project.scheme.details, ct.project.scheme.labels[0]) == (SCHEME.details, SCHEME.labels[0])
    page = ct.client(ct.ada).get(ct.url("scheme/versions/")).text
    for said in ("Added with the options “smooth”", "Maximum from none to “200”", "No longer planned"):
        assert said in page


def test_no_edit_changes_what_a_stored_answer_means(ct):
    for path, changes, cause in [
        ("labels/aorta/", {"unit": "cm"}, "are in mm"),
        ("labels/aorta/", {"maximum": "30"}, "35 mm, is above"),
        ("labels/aorta/", {"kind": "finding"}, "as a number"),
        ("labels/nodule/", {"kind": "number"}, "as a finding"),
        ("details/size/", {"unit": "cm"}, "are in mm"),
        ("details/size/", {"minimum": "10"}, "9 mm, is below"),
        ("details/density/", {"option_1": "dense"}, "the option “solid”"),
        ("details/density/", {"kind": "number", "unit": "HU"}, "as options"),
    ]:
        assert cause in told(edit(ct, path, **changes)), (path, changes)
    file = SimpleUploadedFile("mine.yaml", dump_scheme(SCHEME).replace("unit: mm", "unit: cm").encode())
    client = ct.client(ct.ada)
    assert "are in mm" in client.post(ct.url("scheme/upload/"), {"file": file}, follow=True).text
    assert ct.project.scheme == SCHEME

    assert "Saved" in told(edit(ct, "labels/aorta/", unit="millimeter"))
    assert "Saved" in told(edit(ct, "details/density/", option_3=""))
    edit(ct, "details/density/remove/")
    assert "the option “solid”" in told(edit(ct, "add-detail/", title="Density", option_1="a", option_2="b"))


def test_gold_is_read_again_for_a_new_detail_and_keeps_the_old_ones(ct):
    assert tree_row(ct, "nodule")["without_details"] == 0
    edit(ct, "details/zone/", labels=["nodule"])
    assert tree_row(ct, "nodule")["without_details"] == 1

    ct.client(ct.ada).post(ct.url("scheme/assess/"), {"keys": ["nodule"]})
    ct.work()

    assert ct.project.items.get(report__external_id="ct-1").only_labels == ["nodule"]
    (finding,) = ct.client(ct.rosa).get(ct.url("read/"), follow=True).context["task"].findings
    assert (finding.details["size"], finding.details["zone"]) == (9, "upper")


def test_a_trial_shows_the_details_and_numbers_that_would_change(ct):
    page = tried(ct, "details/zone/", labels=["nodule"])
    assert [(row["key"], row["redetailed"]) for row in page.context["rows"]] == [("nodule", 1)]
    assert "Zone: upper" in page.text

    (row,) = tried(ct, "labels/aorta/", terms="root").context["rows"]
    assert (row["key"], row["changed"], row["spoilt"]) == ("aorta", 1, 1)


@pytest.mark.parametrize("name", ["chest-ct-en", "mammography-fr"])
def test_a_builtin_scheme_survives_the_database(lab, name):
    assert scheme_edits.add_version(lab.project, load_scheme(name)).scheme == load_scheme(name)


def test_a_value_that_a_reader_left_empty_is_not_asked_for_again(ct):
    ct.queue(2)
    for _ in range(2):
        ct.read(ct.rosa)
    # Only the imported report was never read for it.
    assert [
        (tree_row(ct, key)["assessed"], tree_row(ct, key)["missing"]) for key in ("category", "aorta")
    ] == [
        (2, 1),
        (3, 0),
    ]
    assert queue.queue_missing(ct.project, ["category", "aorta"])[1] == 1
