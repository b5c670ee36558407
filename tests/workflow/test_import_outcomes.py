"""What an import says that it did, through the command."""

import csv
import io
import json
import re
from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator.models import Gold
from annotator.selectors.export.export_file import Export
from annotator.services import scheme_edits
from annotator.services.archive import incoming
from mlcore.formats import ReadOptions, spool
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.files import oru, workbook

pytestmark = pytest.mark.django_db

TEXTS = ["Normal chest.", "Small effusion.", ""]
HEADER = ["id", "site", "text"]
rows = st.lists(
    st.tuples(st.booleans(), st.sampled_from(["North", "South"]), st.sampled_from(TEXTS)), max_size=8
)
messages = st.lists(
    st.tuples(st.sampled_from("AB"), st.sampled_from("PFCX"), st.sampled_from("PPTA")), max_size=6
)


@pytest.fixture
def send(lab, tmp_path):
    def send(content, *options, name="a.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        said = io.StringIO()
        call_command("import_reports", "chest", tmp_path / name, *options, stderr=said)
        return said.getvalue()

    return send


def counts(outcome):
    """The numbers of the first line, but for those that count reports a second time."""
    found = {name.strip(): int(n) for name, n in re.findall(r"([A-Z][^:.]+): (\d+)", outcome.splitlines()[0])}
    return Counter({name: n for name, n in found.items() if not name.startswith(("Gold", "Set aside"))})


def table_file(kind, table):
    """The file, and how many rows it has beside its header."""
    cells = [[f"{site}{TEXTS.index(text)}" if has_id else "", site, text] for has_id, site, text in table]
    cells.append(["last", "North", "Mass."])
    if kind == "jsonl":
        return "\n\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in cells), len(cells)
    if kind == "csv":
        lines = [["Chest reports"], [], HEADER, *cells[:2], HEADER, *cells[2:], [f"({len(cells)} rows)"]]
        return "\n".join(map(",".join, lines)), len(cells) + 3
    sheets = {"One": cells[:2], "Two": cells[2:]}
    sheets = {
        name: {f"A{n}": row for n, row in enumerate([HEADER, *some], 1)} for name, some in sheets.items()
    }
    return workbook(**sheets, Notes={"A1": ["Made by", "RIS"]}), len(cells) + 1


def feed(sent):
    results = (
        oru(
            f"Text {n}.",
            order=order,
            status=status,
            use=use.replace("A", "P"),
            kind="ADT" if use == "A" else "ORU",
        )
        for n, (order, status, use) in enumerate(sent)
    )
    return "".join([*results, oru("Mass.", order="Z")]), len(sent) + 1


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.tuples(st.sampled_from(["csv", "jsonl", "xlsx", "hl7"]), rows, messages), min_size=1, max_size=3
    )
)
def test_every_row_is_stored_or_left_out_for_a_reason(lab, send, files):
    with transaction.atomic():
        for kind, table, sent in files:
            content, size = feed(sent) if kind == "hl7" else table_file(kind, table)
            before = lab.project.reports.count()

            first, again = (counts(send(content, name=f"a.{kind}")) for _ in range(2))

            for said in (first, again):
                assert said.pop("Rows read") == size == said.total()
            assert lab.project.reports.count() - before == first["Reports added"] + first["Corrected"]
            if kind != "hl7":
                stored = set(lab.project.reports.values_list("site", "text"))
                assert {(site, text) for _, site, text in table if text} <= stored
                assert again["Reports added"] == 0
        transaction.set_rollback(True)


def test_one_template_at_two_sites_is_two_reports_and_its_repeats_are_counted(lab, send):
    content = "site,text\n" + "North,Normal chest.\nSouth,Normal chest.\n" * 10 + "North,Mass.\n"

    outcome = send(content)

    assert outcome.startswith("Reports added: 3.")
    assert "with no id to tell them apart: 18, first a.csv, line 4." in outcome
    assert "Rows read: 21." in outcome
    assert send("site,text\nSouth,Normal chest.\nWest,Normal chest.\n").startswith(
        "Reports added: 1. Already there: 1."
    )


@pytest.mark.parametrize("options", [[], ["--deidentify"]])
@pytest.mark.parametrize("in_memory", [0, 2**20])
@pytest.mark.parametrize("header", ["ref", None])
def test_a_file_sent_again_without_its_ids_adds_nothing(lab, send, monkeypatch, header, in_memory, options):
    monkeypatch.setattr(spool, "HELD_IN_MEMORY", in_memory)
    table = [["A1", "p1", "Clear."], ["A2", "p2", "Clear."], ["A3", "p2", "Mass."]]
    send("\n".join(map(",".join, [["id", "patient", "text"], *table])), *options)

    again = [[header, "patient", "text"], *reversed(table)]
    outcome = send("\n".join(",".join(row[not header :]) for row in again), *options)

    assert outcome.startswith("Reports added: 0. Already there: 3.")
    assert lab.project.reports.count() == 3


def test_a_file_sent_again_under_other_ids_gets_a_warning(send):
    send("text\nClear.\nMass.\n")

    assert "had these reports already" in send("id,text\n1,Clear.\n2,Mass.\n")
    assert "had these reports already" not in send("id,text\n3,Clear.\n4,Nodule.\n")


def test_a_clash_names_its_line_and_the_commands_option(send):
    send("id,text\n1,Clear.\n")

    with pytest.raises(CommandError, match=r"^a\.csv, line 3: .*'1' with another text\..* --corrections"):
        send("id,text\n2,Mass.\n1,Nodule.\n")


def test_text_columns_are_joined(lab, send):
    send("id,Why,What\n1,Cough.,Mass.\n", "--text-column", "Why", "--text-column", "What")

    assert lab.project.reports.get().text == "Why:\nCough.\n\nWhat:\nMass."


@pytest.mark.parametrize(
    "mark",
    [
        {"source": "llm"},
        {"source": "GPT-4o", "scheme_version": 1},
        {"meta": {"source": "rules"}},
        {"Label source": "model"},
        {"generated_by": "llm"},
        {"model": "gpt-4o"},
        {"sources.effusion": "rules"},
        {"sources": {"effusion": "model"}},
        {"probabilities": {"effusion": {"present": 0.9}}},
    ],
)
def test_answers_that_say_a_machine_gave_them_are_no_gold(lab, send, mark):
    line = json.dumps({"text": "Fluid.", "labels": {"effusion": "present"}, "split": "test"} | mark)

    with pytest.raises(CommandError, match=r"line 1: .*gold comes from people"):
        send(line, "--gold", name="a.jsonl")

    assert not Gold.objects.exists()
    assert send(line, name="a.jsonl").startswith("Reports added: 1.")


def test_another_source_is_pointed_out_and_gold_that_is_not_found_is_too(send):
    assert "whatever its 'source' says" in send("text,effusion,source\nFluid.,present,ward\n", "--gold")
    assert "No answers were found" in send("text,verdict\nMass.,bad\n", "--gold")


@pytest.mark.parametrize("arguments", [("csv",), ("chexpert",), ("csv", "patient")])
def test_a_removed_labels_answers_stay_in_the_gold_table(lab, arguments):
    lab.add([Record("1", "Large heart.", patient="p1", labels={"cardiomegaly": "present"})])
    scheme_edits.save(
        lab.project, lab.project.version, lambda it: scheme_edits.without_label(it, "cardiomegaly"), None
    )
    lab.project.refresh_from_db()
    out = io.BytesIO()

    Export("gold", *arguments).write(lab.project, lab.project.reports.included(), out)

    (row,) = csv.DictReader(io.StringIO(out.getvalue().decode().lower()))
    assert row["cardiomegaly"] in ("present", "1.0")


def test_spans_that_cut_words_are_pointed_out(tmp_path):
    line = {"text": "A mass.", "spans": [{"label": "finding", "ranges": [[1, 5]]}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    scheme = parse_scheme("name: x\nspans: [{key: finding}]")

    with incoming.read(scheme, [tmp_path / "a.jsonl"], ReadOptions(gold=True)) as read:
        assert "inside a word" in str(read.remarks)
