from annotator.services.reading import seats
from tests.support.double_reading import let_holds_run_out
from tests.support.lab import Lab


def leave(lab, text, label_key=""):
    lab.add(1)
    report = lab.project.reports.last()
    return lab.project.notes.create(report=report, author=lab.rosa.user, text=text, label_key=label_key)


def page(lab, path="inbox/"):
    return lab.client(lab.ada).get(lab.url(path)).text


def test_a_note_links_to_its_report_and_can_be_closed_and_reopened(lab):
    note, ada = leave(lab, "<b>Two</b> patients"), lab.client(lab.ada)
    assert "&lt;b&gt;Two&lt;/b&gt; patients" in page(lab)
    assert lab.url(f"reports/{note.report_id}/") in page(lab)

    ada.post(lab.url(f"inbox/{note.pk}/close/"))
    assert ("Two&lt;" in page(lab), "Two&lt;" in page(lab, "inbox/closed/")) == (False, True)
    ada.post(lab.url(f"inbox/{note.pk}/reopen/"))
    assert ("Two&lt;" in page(lab), "Two&lt;" in page(lab, "inbox/closed/")) == (True, False)


def test_only_the_projects_own_admins_close_a_note(lab):
    note, other = leave(lab, "Odd"), Lab("other")
    assert other.client(other.rosa).post(lab.url(f"inbox/{note.pk}/close/")).status_code == 403
    assert other.client(other.ada).post(other.url(f"inbox/{note.pk}/close/")).status_code == 404
    assert lab.project.notes.get().closed_at is None


def test_a_term_opens_in_the_scheme_editor_while_its_label_exists(lab):
    leave(lab, "fluid & air", "effusion")
    leave(lab, "coin lesion", "nodule")
    assert lab.url("scheme/labels/effusion/?term=fluid%20%26%20air") in page(lab)
    assert "nodule, which is no longer in the scheme" in page(lab)


def test_a_term_from_a_report_that_joined_the_evaluation_set_is_withheld(lab):
    leave(lab, "meniscus", "effusion")
    lab.project.reports.update(split="test")
    assert "meniscus" not in page(lab)


def test_a_late_reading_is_listed_and_its_answers_follow_once_the_report_is_settled(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item
    let_holds_run_out()
    seats.take_next(lab.ben)
    lab.answer(item, lab.rosa, effusion="uncertain")
    assert "Late readings (1)" in page(lab)
    assert "uncertain" not in page(lab, "inbox/late/")

    lab.answer(item, lab.ben)
    assert "uncertain" in page(lab, "inbox/late/")
    lab.project.reports.update(split="test")
    assert "uncertain" not in page(lab, "inbox/late/")
