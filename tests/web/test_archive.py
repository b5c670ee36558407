import json
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.models import Prediction
from annotator.models.rounds import pack_states
from annotator.selectors.reading import backlog
from annotator.selectors.words import first_hit, phrases
from annotator.services.background import jobs
from annotator.services.reading import seats
from mlcore.annotation import LabelEncoder
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.lab import SCHEME, Lab, records
from tests.support.scheme_pages import told


def found(lab, who=None, **query):
    page = lab.client(who or lab.ada).get(lab.url("reports/"), query)
    return [row["report"].external_id for row in page.context["rows"]]


def act(lab, query, **fields):
    response = lab.client(lab.ada).post(lab.url(f"reports/act/?{urlencode(query)}"), fields)
    return lab.work() or response


def page_of(lab, external_id, who=None):
    report = lab.project.reports.get(external_id=external_id)
    return lab.client(who or lab.ada).get(lab.url(f"reports/{report.pk}/"))


def take_back(lab, batch):
    response = lab.client(lab.ada).post(lab.url(f"reports/imports/{batch.pk}/take-back/"))
    return told(response) or lab.work().message


def score(lab, **by_id):
    """Publish a round in which each report has these states of effusion: the model's, then the rules'."""
    project = lab.project
    job = project.jobs.create(kind="round", params={}, state="done")
    project.current_round = project.rounds.create(job=job, number=1, version=project.version, settings={})
    project.save()
    for external_id, (model, rules) in by_id.items():
        Prediction.objects.create(
            round=project.current_round,
            report=project.reports.get(external_id=external_id),
            states=pack_states(LabelEncoder(SCHEME).encode({"effusion": model})),
            rule_states=pack_states(LabelEncoder(SCHEME).encode({"effusion": rules})),
            probabilities=b"\x00\x38" * sum(len(label.states) for label in SCHEME.labels),
            automatic=model == rules,
        )


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("epanchement", ["fr"]),
        ("ÉPANCHEMENT oedeme", ["fr"]),
        ("e\u0301panchement", ["fr"]),
        ("œdème", ["fr", "plain"]),
        ("d'epanchement", ["fr"]),
        ("ΣΥΛΛΟΓΗ", ["el"]),
        ("łagodny", ["pl"]),
        ('"left base"', ["wrapped"]),
        ("left base", ["wrapped", "apart"]),
        ("50%", ["apart"]),
        ("5_%", []),
        ("(a\\", []),
        ("l.ft", []),
        ("WRAP", ["wrapped"]),
        ("p9", ["el"]),
    ],
)
def test_words_are_found_whatever_their_case_and_accents_and_are_never_syntax(lab, words, ids):
    lab.add(
        [
            Record("fr", "Pas d’Épanchement. Œdème."),
            Record("plain", "Oedeme, 500 ml."),
            Record("el", "Υπεζωκοτική συλλογή.", patient="p9"),
            Record("pl", "Łagodny."),
            Record("wrapped", "Opacity at the left\nbase."),
            Record("apart", "Left apex and right base, 50%."),
        ]
    )

    assert found(lab, words=words) == ids


@pytest.mark.parametrize(
    ("query", "hit"),
    [("oedeme", "Œdème"), ("panch", "épanchement"), ('base "a  la"', "à\n la"), ("zebra", "")],
)
def test_the_first_hit_is_placed_in_the_text_as_stored(query, hit):
    text = "Cœur normal. Œdème et épanchement à\n la base."

    assert text[slice(*first_hit(text, phrases(query)))] == hit


def test_reports_are_filtered_by_label_state_and_source(lab):
    lab.queue(1)
    lab.read(lab.rosa, effusion="present")
    lab.add(
        [
            Record("imported", "Dry.", labels={"effusion": "absent"}),
            Record("part", "x", labels={"side": "left"}),
        ]
    )
    lab.add(records(2, start=1))
    score(lab, R0=("absent", "absent"), R1=("present", "present"), R2=("uncertain", "absent"))

    assert found(lab, label="effusion") == ["R0", "R1", "R2"]
    assert found(lab, label="effusion", state="absent") == ["imported"]
    assert found(lab, label="effusion", state="absent", source="rules") == ["R0", "R2"]
    assert found(lab, label="effusion", state="absent", source="model") == ["R0"]
    assert found(lab, label="effusion", source="gold") == ["R0"]
    assert found(lab, label="effusion", state="(not assessed)") == ["part"]
    assert found(lab, label="side", state="left") == ["part"]
    assert found(lab, source="automatic") == ["R1"]
    assert found(lab, source="import") == ["imported", "part"]
    assert found(lab, source="no_gold", site="north") == ["R2"]
    assert found(lab, reader="rosa") == ["R0"]
    assert found(lab, reader="ben") == []
    assert "0.50" in page_of(lab, "R2").text


def test_keys_and_options_that_look_like_numbers_or_have_accents_are_searched_as_text(db):
    scheme = "name: x\nlabels: [{key: 4, kind: choice, options: [1, 'null']}, {key: é.a__b}]"
    lab = Lab(scheme=parse_scheme(scheme))
    lab.add(
        [Record("a", "A", labels={"4": "1"}), Record("b", "B", labels={"4": "null", "é.a__b": "present"})]
    )

    assert found(lab, label="4", state="1") == ["a"]
    assert found(lab, label="4", state="null") == found(lab, label="é.a__b") == ["b"]
    assert "2 gold reports" in lab.client(lab.ada).get(lab.url("scheme/labels/4/remove/")).text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"state": "absent"}, "Choose the label"),
        ({"label": "surgery", "state": "uncertain"}, "one of: present, absent"),
        ({"label": "effusion", "source": "rules"}, "Run a round"),
        ({"words": "a\0"}, "Null characters"),
    ],
)
def test_a_search_that_cannot_be_answered_says_why(lab, query, cause):
    lab.add(1)

    assert cause in told(lab.client(lab.ada).get(lab.url("reports/"), query))


def test_the_evaluation_set_shows_no_gold_answer_or_suggestion(lab):
    lab.add([Record("held", "Small effusion.", split="test")])
    lab.read(lab.rosa, effusion="present")
    score(lab, held=("present", "present"))

    for source in ("", "gold", "model", "rules"):
        assert found(lab, label="effusion", source=source) == []
    for page in (page_of(lab, "held"), lab.client(lab.ada).get(lab.url("reports/"))):
        assert "Small effusion." in page.text
        assert "data-state" not in page.text


@pytest.mark.parametrize("role", ["reader", "adjudicator"])
def test_an_admin_sees_no_answers_for_a_report_that_waits_for_their_own_reading(db, role):
    lab = Lab(readers=2)
    abe = lab.enrol("abe", "admin", role)
    lab.queue(1)
    score(lab, R0=("present", "present"))
    lab.read(lab.rosa, effusion="present")
    if role == "adjudicator":
        lab.read(lab.ben)

    assert "data-state" not in page_of(lab, "R0", abe).text
    assert (found(lab, abe, label="effusion"), found(lab, label="effusion")) == ([], ["R0"])
    lab.read(abe, effusion="present")
    assert "data-state" in page_of(lab, "R0", abe).text


def test_viewing_a_report_writes_only_the_log_and_shows_revisions_and_late_readings(lab):
    """Scenario 8."""
    lab.queue(1)
    item = lab.read(lab.rosa, effusion="present").item
    lab.answer(item, lab.ben, cardiomegaly="present")
    client = lab.client(lab.ada)

    with CaptureQueriesContext(connection) as queries:
        client.get(lab.url(f"reports/{item.report_id}/"))

    writes = [
        query["sql"].split()[:3]
        for query in queries
        if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))
    ]
    assert writes == [["INSERT", "INTO", '"annotator_auditevent"']]
    assert lab.answer(item, lab.rosa, effusion="uncertain").revision == 2
    page = page_of(lab, "R0")
    assert [revision.is_current for revision, *_ in page.context["history"]] == [True, False, True]
    assert page.text.count("Late: not counted") == 1
    assert "was present" in page.text
    assert ">effusion</mark>" in page.text


def test_the_whole_result_is_queued_and_exported_not_just_its_first_page(lab):
    lab.add(120)

    assert len(found(lab, site="north", page=2)) == 10
    for number in ("0", "1", "2", "3", "last", "9" * 30):
        assert (
            "<h2>60 reports</h2>"
            in lab.client(lab.ada).get(lab.url(f"reports/?site=north&page={number}")).text
        )
    assert act(lab, {"site": "north"}, action="queue").message == "Reports queued: 60."
    assert found(lab, site="north", queued="no") == found(lab, site="south", queued="yes") == []
    job = act(lab, {"site": "south"}, action="export", what="reports")
    lines = (job.folder / job.result["file"]).read_text().splitlines()
    assert [json.loads(line)["site"] for line in lines] == ["south"] * 60


def test_excluding_withdraws_from_the_queue_and_restoring_queues_again(lab):
    lab.queue(
        [Record("held", "Knee.", split="test"), Record("pool", "Left knee."), Record("chest", "Chest.")]
    )
    assert "Give the reason" in told(act(lab, {"words": "knee"}, action="exclude", reason=" "))

    act(lab, {"words": "knee"}, action="exclude", reason="Not a chest")

    assert found(lab) == found(lab, queued="yes", excluded="either") == ["chest"]
    assert "Excluded: Not a chest" in page_of(lab, "pool").text
    assert act(lab, {"excluded": "either"}, action="export", what="reports").result["count"] == 1
    assert act(lab, {"excluded": "yes"}, action="restore").message == "Reports restored: 2."
    assert found(lab, queued="yes") == ["held", "pool", "chest"]
    assert backlog.waiting(lab.project).get(report__external_id="held").blind


def test_a_reading_on_its_way_survives_the_exclusion_of_its_report(lab):
    lab.queue(1)
    item = seats.take_next(lab.rosa).item

    lab.client(lab.ada).post(
        lab.url(f"reports/{item.report_id}/act/"), {"action": "exclude", "reason": "Test"}
    )

    assert lab.answer(item, lab.rosa, effusion="present").kind == "late"


def test_an_import_is_taken_back_with_its_gold_and_can_be_imported_again(lab):
    lab.queue(1)
    lab.read(lab.rosa, effusion="present")
    lab.add([Record("held", "Clear.", split="test")])
    file = [
        Record("R0", records(1)[0].text, labels={"effusion": "absent"}),
        Record("held", "Clear.", labels={"effusion": "absent"}),
        Record("new", "Dry.", labels={"effusion": "absent"}),
        Record("unread", "Wet."),
    ]
    lab.queue(file)
    score(lab, unread=("present", "present"))

    assert "taken back" in take_back(lab, lab.project.batches.last())

    assert found(lab) == ["R0", "held"]
    assert found(lab, queued="yes") == ["held"]
    assert [(gold.source, gold.annotation.labels["effusion"]) for gold in lab.project.gold.all()] == [
        ("reading", "present")
    ]
    again = lab.add(file)
    assert (again.added, again.gold) == (2, 3)


def test_an_import_stays_while_taking_it_back_would_lose_work(lab):
    lab.queue(2)
    batch = lab.project.batches.get()
    round_ = jobs.launch(lab.project, "round", {})
    assert "A round is under way" in take_back(lab, batch)
    jobs.cancel(round_)
    lab.add([Record("R1", records(2)[1].text, labels={"effusion": "absent"})])
    assert "A later import" in take_back(lab, batch)
    take_back(lab, lab.project.batches.last())
    seats.take_next(lab.rosa)
    assert "rosa is reading" in take_back(lab, batch)
    lab.read(lab.rosa)

    assert "have been read" in take_back(lab, batch)
    assert "Take back</button>" not in lab.client(lab.ada).get(lab.url("reports/imports/")).text


def test_an_import_that_is_read_while_the_job_waits_stays(lab):
    lab.queue(1)
    lab.client(lab.ada).post(lab.url(f"reports/imports/{lab.project.batches.get().pk}/take-back/"))
    lab.read(lab.rosa)

    assert lab.work().state == "failed"
    assert lab.project.gold.count() == 1


def test_pages_ask_as_many_queries_for_many_reports_as_for_few(lab):
    client = lab.client(lab.ada)

    def queries_after_reading(count):
        lab.queue(count * 60)
        for _ in range(count):
            lab.read(lab.rosa, effusion="present")
        paths = ["reports/", "reports/?words=study", "reports/imports/", "scheme/"]
        with CaptureQueriesContext(connection) as queries:
            for path in [*paths, f"reports/{lab.project.reports.first().pk}/"]:
                assert client.get(lab.url(path)).status_code == 200
        return len(queries)

    assert queries_after_reading(1) == queries_after_reading(8)


def test_queueing_a_search_keeps_its_count_and_hides_only_which_reports_they_are(lab):
    abe = lab.enrol("abe", "admin", "reader")
    lab.add([Record(f"R{n}", f"Effusion {n}.", labels={"effusion": "present"}) for n in range(3)])
    client = lab.client(abe)

    client.post(lab.url("reports/act/?label=effusion"), {"action": "queue"})
    result = lab.work().result["url"]

    assert result == lab.url("reports/?label=effusion")
    assert "<h2>3 reports</h2>" in client.get(result).text
    assert found(lab, abe, label="effusion") == []
    lab.project.items.filter(report__external_id="R0").update(blind=True)
    assert "<h2>2 reports</h2>" in client.get(result).text
