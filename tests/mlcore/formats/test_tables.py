import pytest

from mlcore.formats import NO_COLUMN, ReadOptions, preview, read_records

BOTH = [("1", "No effusion."), ("2", "Small nodule.")]


def pairs(records):
    return [(record.id, record.text) for record in records]


@pytest.mark.parametrize(
    "content",
    [
        "id|text\n1|No effusion.\n2|Small nodule.",
        "id,text\r1,No effusion.\r2,Small nodule.\r",
        'id, text\n1, "No effusion."\n2, "Small nodule."\n',
        '"sep=;"\nid;text\n1;No effusion.\n2;Small nodule.\n',
        "Reports\n\nid,text\n1,No effusion.\n2,Small nodule.\n",
        "Site,North\nDate,2024-01-01\n,\nid,text\n1,No effusion.\n2,Small nodule.\n",
        "id,text\n1,No effusion.\n\ufeffid,text\n2,Small nodule.\n",
        "id,text\n1,No effusion.\n2,Small nodule.\n\n(2 rows affected)\n",
        "id,text,age\n1,No effusion.,40\n2,Small nodule.,50\nTotal,,90\n",
        "text,id,age\nNo effusion.,1,40\nSmall nodule.,2,50\nTOTAL,,90\n",
        "```csv\ntext,id\nNo effusion.,1\nSmall nodule.,2\n```\n",
        "```\nid,text\n1,No effusion.\n2,Small nodule.\n```\n",
        "id,text,ward\n1,No effusion.\n2,Small nodule.,W2,,\n",
        ",id,text,\n,1,No effusion.,\n,2,Small nodule.,\n",
        "id,text\n1,No effusion.\0\n2,Small nodule.\n\x1a",
        "id,text\n--,----\n1,No effusion.\n2,Small nodule.\n",
        'id,text\n="1",No effusion.\n"=""2""",Small nodule.\n',
    ],
)
@pytest.mark.parametrize("name", ["reports.csv", "reports.txt", "EXPORT.DAT"])
def test_a_table_reads_the_same_however_it_was_saved(read, content, name):
    assert pairs(read(content, name)) == BOTH


def test_commas_belong_to_the_report_in_a_table_of_one_column(read):
    records = read('Text\nNo effusion, no mass.\n"Two\nlines."\nSmall nodule, left.\n')

    assert [record.text for record in records] == [
        "No effusion, no mass.",
        "Two\nlines.",
        "Small nodule, left.",
    ]


def test_a_title_that_reads_like_the_text_column_is_not_the_header(refusal):
    message = refusal("Reports\nref,blob\n1,No effusion.\n2,Small nodule.\n")

    assert "Columns found: ref, blob." in message


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("id,text\n1,Clear.\n\n2,Effusion, small.\n", 4),
        ("id,text\n1,Clear.\nEffusion on a second line.\n", 3),
        ("id,text,site\n1,Effusion\nsmall,North\n", 3),
        ('id,text\n1,"Two\nlines."\n2,"Effusion\n3,Clear.\n', 4),
        ('id,text\n1,"Effusion\n2,"Clear."\n', 2),
    ],
)
def test_a_broken_row_is_refused_by_its_line_and_not_quoted(refusal, content, line):
    message = refusal(content)

    assert f"reports.csv, line {line}:" in message
    assert "quote" in message
    assert "Effusion" not in message


@pytest.mark.parametrize(
    "content",
    [
        "1,Large effusion\n2,Clear\n",
        "A1,Large effusion\nA2,Clear lungs\n",
        "Large effusion\nClear\n",
        "Effusion.\nClear.\n",
        "Large effusion, no mass\nClear lungs, normal heart\n",
        "x,There is a large effusion on the left side\ny,Clear\n",
    ],
)
def test_the_first_report_of_a_file_without_a_header_is_not_quoted(refusal, content):
    message = refusal(content)

    assert "no header row" in message
    assert "effusion" not in message.lower()


def test_a_file_without_a_header_is_read_whole_by_column_numbers(read, save):
    content = "1,No effusion.\n2,Small nodule.\n"

    assert preview(save(content), ReadOptions()).columns == ["column 1", "column 2"]
    assert pairs(read(content, id_column="column 1", text_column="column 2")) == BOTH


def test_the_user_chooses_between_two_columns_named_text(read, refusal):
    content = "id,text,text\n1,Cough.,No effusion.\n"

    assert "id, text, text (2)" in refusal(content)
    assert pairs(read(content, text_column="text (2)")) == BOTH[:1]


def test_a_chosen_column_that_is_missing_is_refused(refusal):
    assert "no column 'acc'. Columns found: id, text." in refusal("id,text\n1,Clear.", id_column="acc")


def test_other_columns_are_kept_as_typed_and_a_role_can_be_declined(read):
    (record,) = read("id,text,site,code,reason,blank\n1,Clear.,chest,007,NA,\n", site_column=NO_COLUMN)

    assert (record.site, record.meta) == ("", {"site": "chest", "code": "007", "reason": "NA"})


def test_a_long_report_is_read_whole(read):
    text = "No effusion. " * 20_000 + "Nodule."

    assert read(f'id,text\n1,"{text}"\n')[0].text == text


@pytest.mark.parametrize("column", ["id", "site", "patient"])
def test_a_name_too_long_to_store_is_refused(refusal, column):
    assert f"line 2: the {column} has 201 characters" in refusal(f"{column},text\n{'x' * 201},Clear.\n")


@pytest.mark.parametrize("cell", ["2.02403E+11", "2E+11"])
def test_an_id_that_a_spreadsheet_rounded_is_refused(refusal, cell):
    assert "line 2: a spreadsheet has rounded the id" in refusal(f"id,text\n{cell},Clear.\n")


def test_greek_is_read_in_the_code_page_of_the_scheme(read):
    content = "id;Γνωμάτευση\n1;Χωρίς υπεζωκοτική συλλογή.\n".encode("cp1253")

    assert read(content, code_page="cp1253")[0].text == "Χωρίς υπεζωκοτική συλλογή."


def test_a_wrong_or_unknown_encoding_is_refused(refusal):
    assert "line 2: this is not utf-8" in refusal("text\nCœur\n".encode("cp1252"), encoding="utf-8")
    assert "Unknown encoding 'utf-9'" in refusal("text\nClear.\n", encoding="utf-9")
    assert "give its encoding" in refusal("id,text\n1,Clear.\n".encode("utf-16-le"))


@pytest.mark.parametrize("cell", ["NULL", "#N/A", "#DIV/0!", "NA", "nan", "\\N", "unknown", "-"])
def test_a_mark_for_an_empty_cell_is_no_patient(read, cell):
    assert read(f"id,patient,text\n1,{cell},Clear.\n")[0].patient == ""


def test_rows_whose_id_is_null_are_not_one_report(read):
    assert len(read("id,text\nNULL,Clear.\nNULL,Mass.\n")) == 2


@pytest.mark.parametrize(
    "header", ["NHS Number", "Hospital No", "Hospital No.", "Hospital #", "MRN#", "CHI no"]
)
def test_a_hospitals_number_for_a_patient_is_the_patient(read, header):
    (record,) = read(f"{header},text\n771,Clear.\n")

    assert (record.patient, record.site) == ("771", "")


def test_text_columns_are_joined_in_the_order_given_each_under_its_name(read, refusal):
    content = "id,B,A\n1,Mass.,Cough.\n2,Clear.,NULL\n"

    assert pairs(read(content, text_column=["A", "b"])) == [
        ("1", "A:\nCough.\n\nB:\nMass."),
        ("2", "B:\nClear."),
    ]
    assert "no column 'C'" in refusal(content, text_column=["A", "C"])


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("impression,findings\nNormal.,Clear.", "findings:\nClear.\n\nimpression:\nNormal."),
        ("Findings_EN,Impressions_EN\nClear.,Normal.", "Findings_EN:\nClear.\n\nImpressions_EN:\nNormal."),
        ("Report Impression,Edema\nNormal.,0", "Normal."),
    ],
)
def test_a_report_in_parts_is_found_by_its_headers(read, content, text):
    assert read(content)[0].text == text


def test_an_impression_beside_the_text_is_pointed_out_and_can_be_added(save, read):
    content, remarks = "Befund,Beurteilung\nErguss.,Stauung.\n", []

    read_records([save(content)], ReadOptions(), remarks=remarks)

    assert "'Beurteilung' is not in the reports' text" in remarks[0]
    assert read(content, text_column=["", "Beurteilung"])[0].text.endswith("Beurteilung:\nStauung.")


@pytest.mark.parametrize("cell", ["4857773", "4857773.0", '"4,857,773"'])
def test_a_patients_number_is_the_same_when_it_was_saved_as_a_quantity(read, cell):
    assert read(f"patient,text\n{cell},Clear.\n")[0].patient == "4857773"
