import json

from annotator.services import term_trials
from annotator.services.reading import queue
from mlcore.records import Record
from tests.support.scheme_pages import opened

REPORTS = [
    Record("missed", "Pleural fluid <b>on</b> the left.", labels={"effusion": "present"}),
    Record("found", "Small effusion.", labels={"effusion": "present"}),
    Record("other", "Fluid overload.", labels={"effusion": "absent"}),
    Record("unread", "No pleural fluid.", patient="p1"),
    Record("held-out", "Secret pleural fluid.", patient="p2", labels={"effusion": "present"}, split="test"),
    Record("copy", "Secret pleural fluid."),
    Record("same-patient", "More secret pleural fluid.", patient="p2"),
]


def try_out(lab, path, who=None, **changes):
    client, url = lab.client(who or lab.ada), lab.url(f"scheme/{path}")
    waiting = client.post(url, opened(client, url) | changes, headers={"HX-Request": "true"})
    if waiting.status_code == 200:
        return waiting
    assert "no worker is running" in client.get(waiting.url).text
    lab.work()
    return client.get(waiting.url)


def row(page, key):
    return next(row for row in page.context["rows"] if row["key"] == key)


def test_a_trial_counts_and_shows_new_matches_outside_the_evaluation_set(lab):
    lab.add(REPORTS)

    page = try_out(lab, "labels/effusion/", terms="effusion\npleural fluid")

    effusion = row(page, "effusion")
    assert (effusion["matched"], effusion["changed"], effusion["f1"]) == ([1, 3], 2, ["0.667", "1.000"])
    examples = [(each["report"].external_id, each["state"], each["gold"]) for each in effusion["gained"]]
    assert examples == [("missed", "present", "present"), ("unread", "absent", None)]
    assert "Pleural fluid</mark> &lt;b&gt;" in page.text
    assert "Tried on all 4 reports" in page.text
    assert "ecret" not in page.text
    assert "Pleural fluid" not in json.dumps(lab.project.jobs.get().result)
    assert lab.project.version.number == 1


def test_a_trial_shows_what_a_change_mends_and_what_it_spoils(lab):
    lab.add(REPORTS)

    effusion = row(try_out(lab, "labels/effusion/", terms="fluid"), "effusion")

    assert (effusion["mended"], effusion["spoilt"], effusion["f1"]) == (1, 2, ["0.667", "0.500"])
    assert [example["excerpt"].marked for example in effusion["lost"]] == ["effusion"]


def test_a_trial_of_a_large_archive_says_that_it_is_a_sample_and_scores_all_gold(lab, monkeypatch):
    monkeypatch.setattr(term_trials, "MOST_TRIED", 10)
    lab.add([Record(str(n), f"Pleural fluid {n}.", labels={"effusion": "present"}) for n in range(30)])

    page = try_out(lab, "labels/effusion/", terms="pleural fluid")

    assert "a random sample of 10 of the 30 reports" in page.text
    assert (row(page, "effusion")["matched"], row(page, "effusion")["mended"]) == ([0, 10], 30)


def test_a_trial_hides_the_reports_that_wait_for_the_admins_own_reading(lab):
    lab.add(REPORTS[:4])
    queue.request(lab.project, [lab.project.reports.get(external_id="unread").pk])

    page = try_out(lab, "labels/effusion/", lab.enrol("abe", "admin", "reader"), terms="pleural fluid")

    assert [example["report"].external_id for example in row(page, "effusion")["gained"]] == ["missed"]


def test_new_labels_and_ignored_sentences_can_be_tried_too(lab):
    lab.add(REPORTS)

    assert row(try_out(lab, "add/", title="Overload", terms="overload"), "overload")["matched"] == [0, 1]
    assert row(try_out(lab, "options/", ignore_sentences="small"), "effusion")["matched"] == [1, 0]


def test_a_faulty_term_is_explained_and_starts_no_job(lab):
    assert "is not a regular expression" in try_out(lab, "labels/effusion/", terms="effusions?").text
    assert not lab.project.jobs.exists()


def test_a_denying_wording_is_tried_like_a_term(lab):
    lab.add([Record("sharp", "The angles are sharp.")])

    effusion = row(try_out(lab, "labels/effusion/", denied_by="angles ... sharp"), "effusion")

    assert (effusion["changed"], [example["state"] for example in effusion["gained"]]) == (1, ["absent"])
