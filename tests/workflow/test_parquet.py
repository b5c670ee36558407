import datetime
import json

import pyarrow
import pytest
from django.core.management import call_command
from pyarrow import parquet

from mlcore.errors import Refusal
from mlcore.formats import ReadOptions, read_records
from mlcore.records import Record
from mlcore.scheme import parse_scheme
from tests.support.lab import Lab

SCHEME = parse_scheme("""
    name: typed
    labels:
      - {key: nodule, terms: [nodule], details: [side, size]}
      - {key: ef, kind: number, unit: "%", terms: [LVEF]}
""")
DAY = datetime.date(2024, 3, 1)


def test_an_export_has_typed_columns_and_imports_again(db, tmp_path):
    lab, path = Lab(scheme=SCHEME), tmp_path / "out.parquet"
    gold = {"nodule": "present", "ef": "55"}
    first = Record("007", "Left nodule, 9 x 6 mm. LVEF 55%.", "", "p1", DAY, {"age": 61, "ward": 4}, gold)
    lab.add([first, Record("8", "No nodule.", meta={"ward": "B", "dose": 1.5, "accession": 10**20})])

    def exported(**options):
        call_command("export", lab.project.name, output=path, **options)
        return parquet.read_table(path)

    table = exported(what="labels")
    assert table.select(["id", "date", "age", "ward", "dose", "accession", "nodule", "ef"]).to_pydict() == {
        **{
            "id": ["007", "8"],
            "date": [DAY, None],
            "age": [61, None],
            "ward": ["4", "B"],
            "dose": [None, 1.5],
        },
        **{"accession": [None, str(10**20)], "nodule": ["present", "absent"], "ef": [55.0, None]},
    }
    assert pyarrow.types.is_dictionary(table.schema.field("nodule").type)
    (finding,) = exported(what="predictions", by="finding").to_pylist()
    assert (finding["finding"], finding["side"], finding["size"], finding["axes"]) == (
        1,
        "left",
        9.0,
        [9.0, 6.0],
    )
    assert exported(what="labels", by="patient").to_pylist()[0]["first_date"] == DAY
    assert exported(what="auto").num_rows == 0
    exported(what="gold")
    (back,) = read_records([path], ReadOptions(gold=True), SCHEME)
    assert (back.id, back.text, back.date, back.labels, back.meta) == (
        "007",
        first.text,
        DAY,
        gold,
        first.meta,
    )


def test_another_programs_file_is_read_and_a_damaged_one_refused(tmp_path):
    path, noon = tmp_path / "archive.bin", datetime.datetime(2024, 3, 1, 12)
    columns = {"accession": [7], "report": ["Épanchement.".encode()], "date": [noon], "dose": [float("nan")]}
    parquet.write_table(pyarrow.table(columns), path)

    (record,) = read_records([path], ReadOptions())

    assert (record.id, record.text, record.date, json.dumps(record.meta)) == ("7", "Épanchement.", DAY, "{}")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(Refusal, match="is damaged"):
        read_records([path], ReadOptions())
