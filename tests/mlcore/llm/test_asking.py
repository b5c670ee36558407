"""The client against a local mock: what it sends, and what it makes of every way of failing."""

import json
import threading
import time
from dataclasses import replace

import pytest

from mlcore.annotation import ABSTAINS, Annotation
from mlcore.classify.corpus import read_corpus
from mlcore.errors import Refusal
from mlcore.llm import (
    Failure,
    Prompt,
    Request,
    Server,
    ask_all,
    choose_examples,
    draft_labels,
    fingerprints,
    propose_terms,
    replies_to,
)
from mlcore.llm.asking import MOST_FAILURES
from mlcore.llm.replies import read_reply
from mlcore.records import TEST, Record
from mlcore.scheme import dump_scheme, parse_scheme, propagate
from mlcore.voters import Vote
from tests.support import llm_server
from tests.support.llm_server import Raw, by_wording, entry, said

SCHEME = parse_scheme("""
name: ct
labels:
  - {key: pleural, kind: flag}
  - {key: effusion, parent: pleural, title: Pleural effusion, definition: Fluid., terms: [effusion]}
  - {key: nodule, terms: [nodule], details: [side, size]}
  - {key: heart}
  - {key: ef, kind: number, parent: heart, unit: "%", maximum: 100, terms: [EF]}
  - {key: grade, kind: choice, ordered: true, options: ["1", "2", "3"]}
""")
TEXT = (
    "Small  left\neffusion. Nodule of 0.9 x 0.6 cm on the right. A 3 mm nodule. EF 55%. Grade 1, and grade 3."
)


def read(*entries):
    return read_reply(SCHEME, SCHEME.tree, TEXT, {"answers": list(entries)})


def ask(server, *texts):
    return replies_to(server, SCHEME, [Record(str(n), text) for n, text in enumerate(texts)])


def test_a_reply_gives_labels_findings_and_numbers_with_their_words():
    nodule = entry("Nodule of 0.9 x 0.6 cm", "nodule", side="Right", size="0.9 x 0.6 cm")
    reply = read(
        entry("“small left effusion.”", "Pleural Effusion", "Present"),
        *(nodule, nodule, entry("3 mm nodule", "nodule", "uncertain", side="inner", size=3)),
        *(entry("EF 55%", "ef", "55 %"), entry("grade 3", "grade", 3), entry("Grade 1", "grade", "1")),
        entry("Grade", "scoliosis"),
    )

    assert propagate(SCHEME, reply.annotation.labels) == {
        **dict.fromkeys(["pleural", "effusion", "nodule", "heart"], "present"),
        **{"ef": "55", "grade": "3"},
    }
    assert [(it.state, it.details) for it in reply.annotation.findings] == [
        ("present", {"side": "right", "size": 9, "axes": (9, 6)}),
        ("uncertain", {"size": 3}),
    ]
    assert [TEXT[slice(*it)] for it in reply.evidence["effusion"]] == ["Small  left\neffusion"]
    assert not reply.unfounded
    assert read().annotation == Annotation(SCHEME.defaults(), None, frozenset({"ef", "grade"}), ())


@pytest.mark.parametrize("quote", ["large effusion", "", "...", "fusion", None, ["effusion"]])
def test_an_answer_that_cannot_be_checked_abstains_and_no_parent_answers_for_it(quote):
    reply = read(entry(quote, "effusion"), entry("EF 55%", "ef", "550"), entry(quote, "nodule", "absent"))

    assert reply.unfounded == ("effusion", "ef")
    assert propagate(SCHEME, reply.annotation.labels) == {"nodule": "absent"}


def test_a_vote_has_no_place_for_a_number_which_still_raises_its_parent():
    answers = [Annotation({"ef": "55"}), Annotation(left_empty=frozenset({"ef"})), None]
    only_a_number = parse_scheme("{name: n, labels: [{key: ef, kind: number, unit: '%'}]}")

    states = Vote.of(read_corpus(SCHEME, ["a", "b", "c"]), answers).states

    assert states.tolist() == [[ABSTAINS] * 3 + [0, ABSTAINS], *[[ABSTAINS] * 5] * 2]
    assert Vote.of(read_corpus(only_a_number, ["a", "b", "c"]), answers).states.shape == (3, 0)


def test_each_failure_is_a_counted_abstention(llm):
    replies = {
        "slow": (None, Failure.TIMED_OUT),
        "busy": (Raw(429, headers={"Retry-After": "0"}), Failure.BUSY),
        "broken": (Raw(500, '{"error": "broken ' + llm_server.KEY + '"}'), Failure.SERVER_ERROR),
        "fenced": (said('<think>{hm}</think>```json\n{"answers": []}\n```'), None),
        "gateway": (Raw(200, "<html>"), Failure.SERVER_ERROR),
        "cut": (said('{"answers": [{"quote": "a", "label": "heart"}, {"quo', "length"), Failure.CUT_OFF),
        "musing": (said('<think>Perhaps {"answers": []}, or', "length"), Failure.CUT_OFF),
        "template": (said({"answers": [entry("...", "...", "...")]}), Failure.INVALID),
        "prose": (said("I see nothing."), Failure.INVALID),
        "shape": (said({"effusion": "present"}), Failure.INVALID),
        "long": (Raw(400, '{"error": {"message": "exceeds the available context size"}}'), Failure.TOO_LONG),
        "key": (Raw(401), Failure.UNAUTHORISED),
    }
    llm.answer = lambda text, _: replies[text][0]

    given, asked = ask(llm.server(timeout=1, key=llm_server.KEY), *replies, "fenced", "")

    assert [it.failure for it in given] == [failure for _, failure in replies.values()] + [None, None]
    assert all(it.annotation.is_empty for it in given if it.failure)
    assert (asked.answered, asked.reports) == (1, 12)
    assert "It abstains on 11 (" in str(asked) and llm_server.KEY not in f"{asked} {asked!r}"
    assert sorted(llm.texts) == sorted([*replies, "busy", "busy"])


def test_a_model_that_is_not_held_to_the_schema_is_understood(llm):
    found = entry("effusion", "effusion")
    parts = [{"type": "thinking"}, {"type": "text", "text": json.dumps({"answers": [found]})}]
    replies = [
        said([found]),
        said(found),
        said({"answers": {"effusion": found}}),
        said({"Pleural effusion": {"quote": "effusion", "answer": True}}),
        said({"answers": [found | {"answer": "Yes"}, entry("effusion", "scoliosis")]}),
        said(f"As asked [1], in the form {{answers}}:\n```json\n{json.dumps([found], indent=2)}\n```"),
        Raw(200, json.dumps({"choices": [{"message": {"content": parts}}]})),
        said("```json\n[]\n```"),
    ]
    llm.answer = lambda text, _: replies[int(text[0])]

    given, _ = ask(llm.server(), *(f"{n}: effusion" for n in range(len(replies))))

    assert [it.annotation.labels.get("effusion") for it in given] == ["present"] * 7 + ["unmentioned"]


def test_a_server_that_hangs_or_is_down_costs_few_tries(llm):
    texts, llm.answer = [f"Report {n}" for n in range(200)], lambda *_: None
    with llm_server.running() as gone:
        pass

    for server, failure in (llm.server(timeout=0.1), Failure.TIMED_OUT), (gone.server(), Failure.UNREACHABLE):
        _, asked = ask(server, *texts)
        assert asked.failures.keys() == {failure, Failure.GIVEN_UP} and asked.reports == 200
        assert asked.failures[failure] < MOST_FAILURES + server.parallel


def test_a_server_that_rejects_the_schema_is_asked_without_it(llm):
    llm.answer = lambda text, request: Raw(400) if "response_format" in request else by_wording(text)

    given, _ = ask(llm.server(parallel=1), "Small effusion.", "No effusion.")

    assert [it.annotation.labels["effusion"] for it in given] == ["present", "absent"]
    assert ["response_format" in it for it in llm.requests] == [True, False, False]


def test_no_proxy_or_redirect_takes_a_report_elsewhere_and_no_other_key_is_sent(llm, monkeypatch):
    with llm_server.running() as elsewhere:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, f"http://{elsewhere.host}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID"):
            monkeypatch.setenv(name, "of-another-program")
        llm.answer = lambda *_: Raw(307, headers={"Location": f"{elsewhere.url}/chat/completions"})

        (reply,), _ = ask(llm.server(), "Small effusion.")

    assert (reply.failure, len(llm.requests), elsewhere.requests) == (Failure.REDIRECTED, 1, [])
    assert "of-another-program" not in str(llm.headers[0])


def test_an_address_is_checked_and_shown_without_its_password():
    assert Server("https://ada:secret@llm.example:8443/v1", "m").host == "llm.example:8443"
    for url in ("llm.example/v1", "ftp://llm.example", "http://llm.example:port", "http://"):
        with pytest.raises(Refusal, match="GOLDREAD_LLM_URL"):
            Server(url, "m")


def test_several_are_asked_at_a_time_and_cancelling_does_not_wait_for_them(llm):
    together, steps = threading.Barrier(3, timeout=10), []
    llm.answer = lambda text, _: (together.wait(), by_wording(text))[1] if int(text) < 3 else None

    def cancel_later(step, _):
        steps.append(step)
        if "3 of 9" in step:
            raise KeyboardInterrupt

    start, requests = time.monotonic(), [Request(Record("", str(n)), Prompt(SCHEME)) for n in range(9)]
    with pytest.raises(KeyboardInterrupt):
        ask_all(llm.server(parallel=3), requests, 9, lambda *_: None, cancel_later)

    assert steps[-1] == f"Asking tiny at {llm.host}: 3 of 9 reports, under a minute left"
    assert len(llm.requests) == 6 and time.monotonic() - start < 20


def test_examples_are_answered_as_the_model_should_and_are_never_the_report_or_its_patients():
    def gold(name, text, findings=(), **labels):
        return Record(name, text, patient=name, labels=SCHEME.defaults() | labels, findings=findings)

    nodule = read(entry("Nodule of 0.9 x 0.6 cm", "nodule", side="right", size="9 x 6")).annotation.findings
    records = [
        gold(
            "a",
            TEXT,
            nodule,
            effusion="present",
            pleural="present",
            nodule="present",
            heart="present",
            ef="55",
        ),
        gold("b", "No effusion.", effusion="absent"),
        gold("c", "Clear."),
        replace(gold("d", "Clear lungs. Too wide.", heart="present"), rationales={"heart": ((17, 21),)}),
        gold("unquotable", "A coin lesion.", nodule="present"),
        Record("partly read", "Large effusion.", labels={"effusion": "present"}),
        Record("held out", "Tiny effusion.", labels=SCHEME.defaults(), split=TEST),
    ]
    prompt = Prompt(SCHEME, choose_examples(SCHEME, records))

    assert {it.record.id for it in prompt.examples_for()} == {"a", "b", "c", "d"}
    for example in prompt.examples_for():
        record, reply = example.record, json.loads(prompt.reply_to(example))
        again = read_reply(SCHEME, SCHEME.tree, record.text, reply).annotation
        assert propagate(SCHEME, again.labels) == propagate(SCHEME, record.labels)
        assert [it.details for it in again.findings] == [it.details for it in record.findings]
    messages = prompt.messages(Record("new", "Clear.", patient="b"))
    assert [it["content"] for it in messages if it["role"] == "user"] == [TEXT, records[3].text, "Clear."]


def test_a_question_changes_with_its_wording_and_not_with_terms_or_other_labels():
    def changed(old, new):
        now = fingerprints(parse_scheme(dump_scheme(SCHEME).replace(old, new)))
        return {key for key, _ in now.items() - fingerprints(SCHEME).items()}

    assert changed("Fluid.", "Any fluid.") == {"effusion"}
    assert changed("[side, size]", "[side]") == {"nodule"}
    assert changed("[effusion]", "[effusion, fluid]") == set()
    assert changed("labels:\n", "labels:\n- {key: new}\n") == {"new"}


def test_drafts_are_checked_and_stay_text(llm):
    labels = [
        {
            "title": "Lung\0 nodule",
            "kind": "?",
            "terms": ["(a|b)*", ".*", {}],
            "details": ["size", "mood"],
            "parent": "x",
        },
        {"title": "Side", "kind": "choice", "options": ["left", "right"], "terms": ["side"]},
        {"title": "EF", "kind": "number", "unit": "%", "options": ["a"]},
        *({"title": "Lone", "kind": "choice", "options": ["a"]}, {"title": "!"}, "label", {"title": "SIDE"}),
    ]
    llm.answer = lambda *_: said({"labels": labels, "terms": ["Small effusions", "[water]", "water", None]})

    nodule, side, ef = draft_labels(llm.server(), SCHEME, "Which nodules grew?")

    assert (nodule.key, nodule.terms, nodule.details) == ("lung_nodule", ("lung nodule", "a b"), ("size",))
    assert (side.states, ef.unit, nodule.parent) == (("left", "right"), "%", None)
    assert propose_terms(llm.server(), SCHEME, "effusion") == ["water"]
    llm.answer = lambda *_: Raw(404)
    with pytest.raises(Refusal, match="Check GOLDREAD_LLM_MODEL"):
        draft_labels(llm.server(), SCHEME, "Which?")
