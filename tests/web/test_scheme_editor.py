from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotator.selectors.export import exports
from annotator.selectors.reading import backlog
from annotator.selectors.round_sample import learning_records
from annotator.services.reading import seats
from mlcore.records import Record
from mlcore.scheme import builtin_names, dump_scheme, load_scheme, parse_scheme
from tests.support.lab import SCHEME, Lab
from tests.support.scheme_pages import edit, opened, told


def exported(lab):
    return list(exports.gold(lab.project, lab.project.reports.all()))


def read(lab, count, **stated):
    lab.queue(count)
    for _ in range(count):
        lab.read(lab.rosa, **stated)


def upload(lab, content):
    file = SimpleUploadedFile("mine.yaml", content.encode())
    return lab.client(lab.ada).post(lab.url("scheme/upload/"), {"file": file})


def assess(lab, *keys):
    lab.client(lab.ada).post(lab.url("scheme/assess/"), {"keys": keys})
    return lab.work()


def test_a_new_title_follows_every_reading_and_changes_no_count(lab):
    """Scenario 9."""
    read(lab, 3, effusion="present")
    client, before = lab.client(lab.ada), exported(lab)

    edit(lab, "labels/effusion/", title="Hydrothorax", key="hydrothorax")

    assert list(lab.project.scheme.by_key) == list(SCHEME.by_key)
    assert exported(lab) == before
    row = client.get(lab.url("scheme/")).context["rows"][1]
    assert (row["label"].title, row["assessed"], row["missing"]) == ("Hydrothorax", 3, 0)
    page = client.get(lab.url(f"reports/{lab.project.reports.first().pk}/"))
    assert ("Hydrothorax", None, "present") in page.context["history"][0][0].answers
    assert "Pleural effusion" not in page.text
    assert client.get(lab.url("reports/?label=effusion")).context["page"].paginator.count == 3


def test_a_new_label_is_not_assessed_on_old_gold_until_it_is_asked_for_alone(lab):
    """Scenario 10."""
    read(lab, 50, cardiomegaly="present")
    before = [record["labels"] for record in exported(lab)]

    edit(lab, "add/", title="Lung nodule", terms="nodule")

    assert [record["labels"] for record in exported(lab)] == before
    assert [record.labels for _, record in learning_records(lab.project.reports.all())] == before
    assert lab.client(lab.ada).get(lab.url("scheme/")).context["rows"][-1]["missing"] == 50
    assert "50" in assess(lab, "lung_nodule").message
    assert lab.read(lab.ben, lung_nodule="present").annotation.labels == {"lung_nodule": "present"}
    assert [record["labels"] for record in exported(lab)] == [
        before[0] | {"lung_nodule": "present"},
        *before[1:],
    ]


def test_removing_a_label_in_use_warns_with_the_current_count_and_keeps_its_answers(lab):
    """Scenario 10."""
    read(lab, 2, cardiomegaly="present")
    client, url = lab.client(lab.ada), lab.url("scheme/labels/cardiomegaly/remove/")
    lab.answer(lab.project.items.first(), lab.rosa, cardiomegaly="uncertain")
    assert "in 2 readings and 2 gold reports" in client.get(url).text
    read(lab, 1)
    before = exported(lab)

    assert "Readings: 3. Gold: 3." in told(client.post(url, {"version": 1}))

    assert "cardiomegaly" not in lab.project.scheme.by_key
    assert exported(lab) == before
    assert "Cardiomegaly (removed)" in client.get(lab.url(f"reports/{lab.project.reports.first().pk}/")).text


def test_a_round_runs_on_gold_that_lacks_a_new_label_and_holds_a_removed_one(lab):
    read(lab, 10, cardiomegaly="present")
    lab.add(10)
    edit(lab, "add/", title="Clear", terms="clear")
    edit(lab, "labels/cardiomegaly/remove/")

    lab.client(lab.ada).post(lab.url("rounds/"), opened(lab.client(lab.ada), lab.url("rounds/")))

    assert lab.work().state == "done"
    # Taking the old gold for "unmentioned" would teach the model to overrule the new term.
    labels = {row["id"]: row["labels"] for row in exports.predictions(lab.project, lab.project.reports.all())}
    assert labels["R14"]["clear"] == "present"


def test_a_new_choice_is_asked_for_only_under_a_present_parent(lab):
    read(lab, 1, effusion="present")
    read(lab, 1, effusion="absent")
    options = {"kind": "choice", "parent": "effusion", "option_1": "small", "option_2": "large"}
    edit(lab, "add/", title="Size", **options)

    assess(lab, "size")

    assert [item.report.external_id for item in backlog.waiting(lab.project)] == ["R0"]
    lab.read(lab.ben, size="large")
    assert exported(lab)[0]["labels"].items() >= {"size": "large", "effusion": "present"}.items()


def test_several_new_labels_are_asked_for_in_one_reading_and_not_once_removed(lab):
    read(lab, 1)
    edit(lab, "add/", title="Nodule")
    edit(lab, "add/", title="Mass")

    assess(lab, "nodule", "mass")

    assert backlog.waiting(lab.project).get().only_labels == ["nodule", "mass"]
    edit(lab, "labels/nodule/remove/")
    assert backlog.waiting(lab.project).exists()
    edit(lab, "labels/mass/remove/")
    assert not backlog.waiting(lab.project).exists()


@pytest.mark.parametrize(
    ("path", "changes", "cause"),
    [
        ("labels/cardiomegaly/", {"kind": "flag"}, "add a label with a new key"),
        ("labels/side/", {"option_1": ""}, "use the option “left”"),
        ("labels/side/", {"option_1": "sinister"}, "use the option “left”"),
        ("labels/side/", {"option_4": "left"}, "twice"),
        ("labels/effusion/", {"terms": "effusion\n(fluid"}, "never closed"),
        ("labels/pleural/", {"parent": "effusion"}, "valid choice"),
        ("add/", {"title": "Effusion"}, "has the key 'effusion'"),
        ("add/", {"title": "Size", "kind": "choice", "option_1": "small"}, "two or more"),
        ("add/", {"title": "Size", "key": "a size"}, "no spaces"),
    ],
)
def test_a_bad_change_is_refused_and_keeps_what_was_typed(lab, path, changes, cause):
    read(lab, 1, side="left")

    response = edit(lab, path, definition="Typed with care", **changes)

    assert cause in told(response)
    assert "Typed with care" in response.text
    assert lab.project.version.number == 1


def test_a_removed_key_comes_back_only_as_the_same_kind(lab):
    lab.add([Record("1", "Big heart.", labels={"cardiomegaly": "uncertain"})])
    edit(lab, "labels/cardiomegaly/remove/")

    assert "another key" in told(edit(lab, "add/", title="Cardiomegaly", kind="flag"))
    assert "version 3" in told(edit(lab, "add/", title="Cardiomegaly"))


def test_a_kind_or_an_option_that_no_answer_uses_can_change_unless_a_reader_has_it_open(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    assert "rosa has a report open" in told(edit(lab, "labels/cardiomegaly/", kind="flag"))
    seats.skip(item, lab.rosa)

    edit(lab, "labels/cardiomegaly/", kind="flag")
    lab.read(lab.ben, side="left")
    edit(lab, "labels/side/", option_3="")

    assert lab.project.scheme.by_key["cardiomegaly"].kind == "flag"
    assert lab.project.scheme.by_key["side"].states == ("left", "right")


def test_labels_move_among_siblings_and_between_parents(lab):
    edit(lab, "labels/pneumothorax/", after="(first)")
    edit(lab, "labels/pleural/", after="surgery")
    edit(lab, "labels/cardiomegaly/", parent="pleural")
    order = ["surgery", "side", "pleural", "pneumothorax", "effusion", "cardiomegaly"]
    assert [label.key for label in lab.project.scheme.tree] == order

    edit(lab, "labels/pleural/remove/")

    assert lab.project.scheme.by_key["effusion"].parent is None
    assert "depends on this label" in told(lab.client(lab.ada).get(lab.url("scheme/labels/surgery/remove/")))


@pytest.mark.parametrize("name", builtin_names())
def test_saving_an_untouched_page_makes_no_version(db, name):
    lab = Lab(scheme=load_scheme(name))
    labels, spans = lab.project.scheme.labels, lab.project.scheme.spans
    paths = [f"labels/{label.key}/" for label in labels[:3] + labels[-1:]]

    for path in ["options/", *paths, *(f"entities/{kind.key}/" for kind in spans)]:
        assert told(edit(lab, path)) == "Nothing has changed."


def test_every_field_of_a_choice_is_stored(lab):
    edit(lab, "labels/side/", option_1_terms="left\r\n lt \r\n\r\n", fallback="scar", exceptions="left hip")

    side = lab.project.scheme.by_key["side"]
    assert (side.options["left"], side.fallback, side.exceptions) == (
        ("left", "lt"),
        ("scar",),
        ("left hip",),
    )


def test_two_admins_keep_each_others_changes_to_different_labels(lab):
    client, url = lab.client(lab.ada), lab.url("scheme/labels/effusion/")
    stale = opened(client, url)
    edit(lab, "labels/cardiomegaly/", title="Big heart")
    edit(lab, "options/", ignore_sentences="teaching file")

    client.post(url, stale | {"terms": "effusion\nfluid"})

    scheme = lab.project.scheme
    assert scheme.by_key["cardiomegaly"].title == "Big heart"
    assert scheme.ignore_sentences == ("teaching file",)
    assert scheme.by_key["effusion"].terms == ("effusion", "fluid")
    versions = client.get(lab.url("scheme/versions/")).text
    assert "Terms added: “fluid”" in versions
    assert "Title from “Cardiomegaly” to “Big heart”" in versions


def test_of_two_changes_to_one_label_at_the_same_instant_one_is_refused(transactional_db):
    lab = Lab()
    url, start = lab.url("scheme/labels/effusion/"), Barrier(2)
    admins = [lab.client(lab.ada), lab.client(lab.enrol("abe", "admin"))]
    page = opened(admins[0], url)

    def save(client, term):
        start.wait()
        try:
            return client.post(url, page | {"terms": term})
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        responses = dict(
            zip(["fluid", "blunting"], pool.map(save, admins, ["fluid", "blunting"]), strict=True)
        )

    (winner,) = lab.project.scheme.by_key["effusion"].terms
    assert responses.pop(winner).status_code == 302
    assert f"terms added: “{winner}”" in responses.popitem()[1].text
    assert lab.project.version.number == 2


def test_a_double_click_on_save_makes_one_version(lab):
    client, url = lab.client(lab.ada), lab.url("scheme/add/")
    page = opened(client, url) | {"title": "Épanchement péricardique"}

    assert [client.post(url, page).status_code for _ in range(2)] == [302, 302]
    assert lab.project.version.number == 2
    assert "epanchement_pericardique" in lab.project.scheme.by_key


def test_a_downloaded_scheme_can_be_edited_reviewed_and_saved(lab):
    client = lab.client(lab.ada)
    content = client.get(lab.url("scheme/versions/1.yaml")).text.replace("[lobectomy]", "[lobectomy, wedge]")

    review = upload(lab, content)

    assert "Terms added: “wedge”" in review.text
    assert lab.project.version.number == 1
    client.post(lab.url("scheme/upload/"), review.context["form"].data)
    assert lab.project.scheme == parse_scheme(content)


def test_an_upload_does_not_undo_a_change_saved_during_its_review(lab):
    review = upload(lab, dump_scheme(SCHEME).replace("[lobectomy]", "[wedge]"))
    edit(lab, "add/", title="Nodule")

    response = lab.client(lab.ada).post(lab.url("scheme/upload/"), review.context["form"].data)

    assert "Nodule: added as a finding" in told(response)
    assert lab.project.version.number == 2


def test_a_broken_upload_names_its_line(lab):
    assert "mine.yaml, line 2" in told(upload(lab, "name: x\nlabels: ]"))


def test_proposed_words_become_a_literal_term(lab):
    page = opened(lab.client(lab.ada), lab.url("scheme/labels/effusion/?term=Blunted+(left)+angle."))

    assert page["terms"] == "effusion\nblunted left angle"


@pytest.mark.parametrize(
    "path",
    [
        *(
            "scheme/",
            "scheme/add/",
            "scheme/options/",
            "scheme/upload/",
            "scheme/assess/",
            "scheme/versions/",
        ),
        *("scheme/versions/1.yaml", "scheme/labels/side/", "scheme/labels/side/remove/", "reports/"),
        *("reports/act/", "reports/1/", "reports/1/act/", "reports/imports/", "reports/imports/1/take-back/"),
    ],
)
def test_only_admins_reach_the_scheme_and_the_archive(lab, path):
    assert lab.client(lab.rosa).post(lab.url(path)).status_code == 403
    assert lab.client(lab.otto).post(lab.url(path)).status_code == 404


def test_denying_wordings_and_sites_are_stored_and_listed_as_changes(lab):
    edit(lab, "labels/effusion/", denied_by="sharp angles", other_sites="knee\nhip", sites="pleura")

    label = lab.project.scheme.by_key["effusion"]
    assert (label.denied_by, label.other_sites, label.sites) == (
        ("sharp angles",),
        ("knee", "hip"),
        ("pleura",),
    )
    versions = lab.client(lab.ada).get(lab.url("scheme/versions/")).text.lower()
    assert "denying wordings added: “sharp angles”" in versions
    assert "other sites added: “knee”, “hip”" in versions


@pytest.mark.parametrize("path", ["add/", "add-entity/"])
def test_a_title_that_gives_no_key_is_refused_in_the_words_of_the_form(lab, path):
    assert told(edit(lab, path, title="???")) == (
        "The title has no letter or digit to make a key from. Put a word in the title, or type a key."
    )
