"""A new kind of label is one file, and nothing outside the kinds' classes knows their names."""

import ast
import json
import re
import sys
from io import BytesIO
from pathlib import Path

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from annotator.models import Gold
from annotator.models.schemes import scheme_of
from annotator.selectors.evaluation import label_scores
from annotator.selectors.export.export_file import Export
from annotator.services.backup import restoring, writing
from annotator.services.project import projects
from mlcore.errors import Refusal
from mlcore.records import Record
from mlcore.scheme import KINDS, dump_scheme, kinds, parse_scheme
from tests.support.http import TaskForm
from tests.support.lab import Lab
from tests.support.scheme_pages import edit, told
from tests.web.test_api import Caller

ROOT = Path(__file__).parents[2]
SCHEME = """
name: graded
labels:
  - {key: effusion, terms: [effusion]}
  - {key: size, kind: ordered_grade, parent: effusion, steps: 3}
"""
WORDS = {"g1": "Trace", "g2": "Moderate", "g3": "Massive"}


@pytest.fixture
def grade(monkeypatch):
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(ROOT / "tests/support/added/kinds")])
    kinds.load()
    yield
    del KINDS["ordered_grade"], sys.modules["mlcore.scheme.kinds.grade"], kinds.grade


@pytest.fixture
def lab(grade, db):
    return Lab(scheme=parse_scheme(SCHEME))


def table(name, count, split=""):
    grades = (list(WORDS)[n % 3] for n in range(count))
    return "".join(
        f"{name}{n},{name}{n // 3},{WORDS[it]} effusion. Study {name} {n}.,present,{it.upper()},{split}\n"
        for n, it in enumerate(grades)
    )


def exported(lab, *export):
    Export(*export).write(lab.project, lab.project.reports.included(), out := BytesIO())
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_it_is_imported_learned_scored_and_exported(lab):
    ada, header = Caller(lab.ada), "id,patient,text,effusion,size,split\n"
    gold = header + table("a", 45, "train") + table("b", 18, "test")
    assert ada.outcome(lab, ada.send("projects/chest/imports", gold, gold=True))["state"] == "done"
    lab.add([Record("new", "Massive effusion. Not read by anybody.")])

    assert ada.outcome(lab, ada.post("projects/chest/rounds", {"size": 0}))["state"] == "done"

    predicted = exported(lab, "predictions")[-1]
    assert predicted["labels"] == {"effusion": "present", "size": "g3"}
    assert list(predicted["probabilities"]["size"]) == ["g1", "g2", "g3"]
    assert {row["labels"]["size"] for row in exported(lab, "gold", "jsonl", "patient")} == {"g3"}
    labelled = ada.outcome(lab, ada.send("projects/chest/labellings", "id,text\n1,Trace effusion.\n"))
    assert ada.records(labelled)[0]["labels"]["size"] == "g1"
    overall = label_scores.of_round(lab.project.current_round).evaluation.overall
    # The rules find the 18 effusions, and none of the 12 grades that count.
    assert (overall.micro_recall.model.value, overall.micro_recall.rules.value) == (1, 18 / 30)
    client = lab.client(lab.ada)
    page = client.get(lab.url("evaluation/")).text
    assert "Size: g2" in page
    assert "Size: g1" not in page
    assert (
        client.get(lab.url("reports/?label=size&state=g3&source=gold")).context["page"].paginator.count == 15
    )


def test_a_wrong_state_or_field_is_refused(grade):
    with pytest.raises(Refusal, match="Use one of: g1, g2, g3"):
        parse_scheme(SCHEME).check_labels({"size": "g4"})
    with pytest.raises(Refusal, match="field 'steps'"):
        parse_scheme(SCHEME.replace("steps: 3", "steps: 1"))


def test_readers_who_differ_on_it_are_adjudicated(lab):
    projects.configure(lab.project, {"readers_per_report": 2})
    lab.queue(1)
    rosa = Caller(lab.rosa)
    item = rosa.post("projects/chest/next").json()["item"]
    saved = rosa.post(f"items/{item}/reading", {"labels": {"size": "g2"}}).json()
    assert saved["labels"] == {"effusion": "present", "size": "g2"}
    lab.read(lab.ben, size="g3")

    judy = lab.client(lab.judy)
    sheet = judy.get(lab.url("read/"))
    assert sheet.context["task"].opinions == {"size": [("ben", "g3"), ("rosa", "g2")]}
    form = TaskForm(sheet.text, size="g3")
    judy.post(form.action, form.fields)

    (gold,) = exported(lab, "gold")
    assert (gold["labels"]["size"], gold["source"]) == ("g3", "adjudication")


def test_the_editor_offers_it_with_its_own_field(lab):
    response = edit(lab, "labels/size/", steps="5")

    assert response.status_code == 302, told(response)
    assert lab.project.versions.get(number=2).scheme.by_key["size"].states[-1] == "g5"
    assert "steps: 5" in dump_scheme(lab.project.versions.get(number=2).scheme)


@pytest.mark.django_db(transaction=True)
def test_a_reader_answers_it_by_key_and_a_backup_keeps_it(lab, live_server, sign_in, settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    lab.queue([Record("R0", "Blunted angle.")])
    page = sign_in(live_server.url, "rosa")
    page.goto(lab.url("read/"))
    page.locator(".cursor").wait_for()
    size = page.locator('.label[data-key="size"]')
    expect(size).to_be_hidden()

    for key in ("1", "ArrowDown", "3"):
        page.keyboard.press(key)
    expect(size.get_by_label("Grade 3")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved R0")).to_be_visible()

    editor = sign_in(live_server.url, "ada")
    editor.goto(lab.url("scheme/labels/size/"))
    expect(editor.get_by_label("Steps")).to_have_value("3")
    expect(editor.get_by_label("Terms", exact=True)).to_be_hidden()
    editor.get_by_label("Kind").select_option("flag")
    expect(editor.get_by_label("Steps")).to_be_hidden()
    expect(editor.get_by_label("Terms", exact=True)).to_be_visible()

    writing.write(tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    scheme_of.cache_clear()
    restoring.restore(tmp_path / "backup.zip")
    assert Gold.objects.get().version.scheme == parse_scheme(SCHEME)
    assert exported(lab, "gold")[0]["labels"] == {"effusion": "present", "size": "g3"}


# Where a kind's name is a word for something else: a row of an export, a part of an address.
HOMONYMS = {
    "annotator/management/commands/label.py": "finding",
    "annotator/selectors/export/export_file.py": "finding",
    "mlcore/deidentify/addresses.py": "number",
    "mlcore/deidentify/columns.py": "number",
    "mlcore/deidentify/details.py": "number",
    "mlcore/formats/tools/label_studio.py": "number",
    "mlcore/text/sentences.py": "number",
    "templates/archive/_actions.html": "finding",
    "templates/scheme/detail.html": "number",
}


def names_a_kind(node, homonym):
    """A kind's name that is compared, matched or looked up, or the import of a kind's class."""
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").startswith("mlcore.scheme.kinds.")
    parts = {ast.Compare: node, ast.MatchValue: node, ast.Subscript: getattr(node, "slice", None)}.get(
        type(node)
    )
    named = {it.value for it in ast.walk(parts) if isinstance(it, ast.Constant)} & {*KINDS} if parts else {}
    return bool(named) and (named != {homonym} or bool(re.search(r"\.kind|NAME|KINDS", ast.unparse(node))))


def branches(source, homonym=None):
    return [node.lineno for node in ast.walk(ast.parse(source)) if names_a_kind(node, homonym)]


def test_a_branch_on_a_kind_is_found_beside_a_homonym():
    source = "by == 'finding'\nlabel.kind == 'finding'\nKINDS['finding']\nby == 'flag'"
    assert (branches(source, "finding"), branches(source)) == ([2, 3, 4], [1, 2, 3, 4])


def test_nothing_outside_their_classes_branches_on_the_kinds():
    names = "|".join(KINDS)
    in_markup = re.compile(rf"""([=!]==?|\bin|\bcase|data-(?:kind|for)~?=|value=) *\[?["']({names})\b""")
    homonyms, found = {ROOT / name: word for name, word in HOMONYMS.items()}, []
    for folder in ("annotator", "mlcore"):
        for path in set((ROOT / folder).rglob("*.py")) - set((ROOT / "mlcore/scheme/kinds").iterdir()):
            found += [f"{path}:{line}" for line in branches(path.read_text(), homonyms.get(path))]
    for folder in ("templates", "static/js", "static/css"):
        for path in (ROOT / folder).rglob("*.*"):
            found += [
                f"{path}: {sign} {name}"
                for sign, name in in_markup.findall(path.read_text())
                if name != homonyms.get(path) or sign not in ("value=", "data-for=")
            ]

    assert not found, "\n".join(found)
