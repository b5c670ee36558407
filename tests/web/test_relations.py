"""Relations and states: from the editor, through reading and adjudication, to the export."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import call_command
from playwright.sync_api import expect

from annotator.models import Gold, QueueItem
from annotator.selectors import round_sample
from annotator.selectors.quality import agreement
from annotator.selectors.scheme import scheme_use
from annotator.services import scheme_edits
from annotator.services.project import tokens
from annotator.services.reading import queue
from mlcore.annotation import Relation
from mlcore.errors import Refusal
from mlcore.records import Record
from mlcore.scheme import load_scheme
from tests.support.lab import Lab
from tests.support.marking import ENTITIES_ONLY, span

GRAPH = load_scheme("radiology-graph-en")
TEXT = "Small pleural effusion. A hazy lobe.\nOpacity, concerning for pneumonia. No pneumothorax."


def lab_with(scheme=GRAPH, **options):
    lab = Lab(scheme=scheme, **options)
    lab.queue([Record("R", TEXT), Record("next", "Clear.")])
    return lab


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def links_of(fields):
    words = {it["id"]: TEXT[slice(*it["ranges"][0])] for it in fields["spans"]}
    return [f"{words[it['from']]} {it['label']} {words[it['to']]}" for it in fields["relations"]]


class Caller:
    def __init__(self, client, member):
        self.client, self.headers = client, {"Authorization": f"Bearer {tokens.issue(member.user, 'test')}"}
        self.task = self.post("projects/chest/next").json()

    def post(self, path, body=None):
        return self.client.post(f"/api/v1/{path}", body, "application/json", headers=self.headers)

    def save(self, **body):
        return self.post(f"items/{self.task['item']}/reading", body)


@pytest.mark.django_db(transaction=True)
def test_a_reader_marks_and_links_and_the_links_are_exported(live_server, sign_in, tmp_path):
    lab = lab_with()
    page = sign_in(live_server.url, "rosa")
    page.goto(lab.url("read/"))
    rows, arrows = page.locator(".entity-rows li"), page.locator(".arrow")
    expect(arrows).to_have_count(3)

    def word(text):
        return page.locator(".word").get_by_text(text, exact=True)

    word("effusion.").click(position={"x": 5, "y": 5})
    press(page, "x")
    expect(arrows).to_have_count(1)
    press(page, "z Shift+ArrowUp Shift+ArrowDown")
    expect(arrows).to_have_count(3)
    press(page, "1")
    expect(page.locator("#alert")).to_contain_text("has lost a link")
    press(page, "z")
    word("hazy").dblclick()
    press(page, "2 . . l")
    expect(page.locator(".linker p")).to_have_text("Link hazy to lobe as")
    press(page, "Escape l ArrowRight ArrowLeft Enter")
    expect(rows.and_(page.locator("[aria-current]"))).to_contain_text("Located at")
    box = word("Opacity,").bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] + 12)
    page.mouse.down()
    word("lobe.").hover(position={"x": 5, "y": 5})
    page.mouse.up()
    assert Axe().run(page).violations_count == 0
    press(page, "1")
    rows.filter(has_text="Modifies").click()
    press(page, "x Enter")
    expect(page.get_by_text("Saved R")).to_be_visible()

    call_command("export", "chest", "-o", str(tmp_path / "gold.jsonl"))
    gold = json.loads((tmp_path / "gold.jsonl").read_text())
    assert links_of(gold) == [
        *("effusion located_at pleural", "hazy located_at lobe"),
        *("Opacity located_at lobe", "Opacity suggests pneumonia"),
    ]
    states = {TEXT[slice(*it["ranges"][0])]: it["state"] for it in gold["spans"]}
    assert (states["effusion"], states["hazy"], states["pneumothorax"]) == ("present", "uncertain", "absent")
    admin = sign_in(live_server.url, "ada")
    admin.goto(lab.url(f"reports/{Gold.objects.get().pk}/"))
    expect(admin.locator(".arrow")).to_have_count(4)


@pytest.mark.django_db(transaction=True)
def test_readers_who_differ_on_a_link_and_a_state_need_a_decision_on_each(client, live_server, sign_in):
    lab = lab_with(readers=2)
    rosa, ben = Caller(client, lab.rosa), Caller(client, lab.ben)
    spans, relations = rosa.task["spans"], rosa.task["relations"]
    assert links_of(rosa.save(spans=spans, relations=relations).json()) == links_of(rosa.task)
    ben.save(spans=[*spans[:-1], spans[-1] | {"state": "uncertain"}], relations=relations[1:])

    judy = Caller(client, lab.judy)
    assert judy.task["spans"][-1]["states"] == {"ben": "uncertain", "rosa": "absent"}
    assert [it.get("only_by") for it in judy.task["relations"]] == [["rosa"], None, None]
    assert "differ on the relations" in judy.save(spans=spans).content.decode()
    bare = [{"label": it["label"], "ranges": it["ranges"]} for it in spans]
    assert "differ on an entity's state" in judy.save(spans=bare, relations=[]).content.decode()
    assert (
        "Observation (1), Modifies (1)"
        in lab.client(lab.ada).get(lab.url("agreement/disputes/")).content.decode()
    )
    differing = {it.title: it.figures[0].differing for it in agreement.compare_entities(lab.project).rows}
    assert [title for title, count in differing.items() if count] == [
        "Modifies (relation)",
        "State of an entity that all marked",
    ]

    page = sign_in(live_server.url, "judy")
    page.goto(lab.url("read/"))
    expect(page.locator(".why")).to_contain_text("Decide on: 1 entity and 1 link.")
    page.locator(".arrow").first.wait_for(state="attached")
    press(page, "a Enter")
    expect(page.locator("#alert")).to_contain_text("each disputed entity: 1 left")
    press(page, ". . Enter")
    expect(page.get_by_text("Saved R")).to_be_visible()

    gold = Gold.objects.get().annotation.as_json()
    assert (links_of(gold), gold["spans"][-1]["state"]) == (links_of(rosa.task), "absent")


def test_a_wrong_link_is_refused_and_a_revision_without_links_keeps_them(db, client):
    rosa = Caller(client, lab_with().rosa)
    spans, relations = rosa.task["spans"], rosa.task["relations"]
    backwards = relations[1] | {"from": relations[1]["to"], "to": relations[1]["from"]}

    for link, cause in (
        (backwards, "relation 2 runs from anatomy"),
        (relations[0] | {"to": 99}, "the span '99'"),
    ):
        refused = rosa.save(spans=spans, relations=[relations[0], link])
        assert (refused.status_code, cause in refused.content.decode()) == (422, True)
    rosa.save(spans=spans, relations=relations)

    assert links_of(rosa.save(spans=spans[1:], revision=1).json()) == links_of(rosa.task)[1:]


def test_a_relation_added_in_the_editor_is_asked_of_the_gold_with_its_entities_kept(db, client):
    lab, effusion, lobe = (
        Lab(scheme=ENTITIES_ONLY),
        span(TEXT, "finding", "effusion"),
        span(TEXT, "anatomy", "pleural"),
    )
    lab.add([Record("R", TEXT, spans=(lobe, effusion.in_state("uncertain")))])
    admin, typed = lab.client(lab.ada), {"version": 1, "title": "Located at", "sources": ["finding"]}

    assert "Tick at least one type" in admin.post(lab.url("scheme/add-relation/"), typed).content.decode()
    admin.post(lab.url("scheme/add-relation/"), typed | {"targets": ["anatomy"]})
    queue.request(lab.project, scheme_use.unmarked_reports(lab.project))
    rosa = Caller(client, lab.rosa)
    rosa.save(spans=rosa.task["spans"], relations=rosa.task["relations"])

    gold = Gold.objects.get().annotation
    assert (gold.relations, gold.spans[1].state) == ((Relation(effusion, lobe, "located_at"),), "uncertain")
    assert not scheme_use.unmarked_reports(lab.project)
    assert QueueItem.objects.get().state == "settled"
    with pytest.raises(Refusal, match="“Located at” needs this type"):
        scheme_edits.without_span_type(lab.project.scheme, "anatomy")
    admin.post(lab.url("scheme/relations/located_at/remove/"), {"version": 2})
    assert (lab.project.scheme.relations, Gold.objects.get().annotation) == ((), gold)


def test_a_dispute_over_a_relation_that_has_left_the_scheme_can_be_decided(db, client):
    lab = lab_with(readers=2)
    rosa, ben = Caller(client, lab.rosa), Caller(client, lab.ben)
    spans, relations = rosa.task["spans"], rosa.task["relations"]
    rosa.save(spans=spans, relations=relations)
    ben.save(spans=spans, relations=relations[1:])
    scheme_edits.add_version(lab.project, scheme_edits.with_options(GRAPH, {"relations": []}))

    assert Caller(client, lab.judy).save(spans=spans).status_code == 200

    assert Gold.objects.get().source == "adjudication"


def test_links_and_states_outlast_a_later_file_without_them_but_answer_no_newer_type(db, client):
    lab, opacity, lobe = (
        Lab(scheme=GRAPH),
        span(TEXT, "observation", "Opacity"),
        span(TEXT, "anatomy", "lobe"),
    )
    link, hazy = Relation(opacity, lobe, "located_at"), span(TEXT, "observation", "hazy")
    lab.add([Record("R", TEXT, spans=(lobe, opacity.in_state("absent")), relations=(link,))])
    near = {"key": "near", "from": ["anatomy"], "to": ["anatomy"]}
    scheme_edits.add_version(lab.project, scheme_edits.with_relation_type(GRAPH, near))

    lab.add([Record("R", TEXT, spans=(hazy, lobe, opacity))])

    (record,) = round_sample.training_gold(lab.project).values()
    assert (record.was_linked_for("located_at"), record.was_linked_for("near")) == (True, False)
    assert queue.request(lab.project, scheme_use.unmarked_reports(lab.project))
    task = Caller(client, lab.rosa).task
    assert (links_of(task), task["spans"][-1]["state"]) == (["Opacity located_at lobe"], "absent")


def test_a_relation_that_joins_more_types_is_asked_of_the_gold_again(db, client):
    narrow = scheme_edits.with_relation_type(ENTITIES_ONLY, {"key": "at", "from": "finding", "to": "finding"})
    lab, effusion, pleural = (
        Lab(scheme=narrow),
        span(TEXT, "finding", "effusion"),
        span(TEXT, "anatomy", "pleural"),
    )
    lab.add([Record("R", TEXT, spans=(pleural, effusion), relations=())])

    wider = scheme_edits.with_relation_type(narrow, {"key": "at", "to": ["finding", "anatomy"]})
    scheme_edits.add_version(lab.project, wider)

    assert queue.request(lab.project, scheme_use.unmarked_reports(lab.project))
    assert links_of(Caller(client, lab.rosa).task) == ["effusion at pleural"]
