import pytest

from mlcore.errors import Refusal
from mlcore.terminology import Concept, read_terminology, write_terminology

CLEAN = """code,title,parent,synonyms
J18,"Pneumonia, unspecified organism",,
J18.1,Lobar pneumonia,J18,
J18.9,Pneumonia of unknown cause,J18,Chest infection|Lung infection
J44.9,Chronic obstructive pulmonary disease,,
J90,Pleural effusion,,Fluid on the lung
J91.0,Malignant pleural effusion,,
H81.0,Ménière's disease,,
"""


@pytest.fixture
def read(tmp_path):
    def read(content, language="en"):
        path = tmp_path / f"codes{len(list(tmp_path.iterdir()))}.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_terminology(path, language)

    return read


def test_a_row_becomes_a_concept_found_by_its_code_in_any_case(read):
    terminology = read(CLEAN)

    assert len(terminology) == 7
    assert terminology.get("j18.9") == Concept(
        "J18.9", "Pneumonia of unknown cause", "J18", ("Chest infection", "Lung infection")
    )
    assert terminology.get("J19") is None


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace("Pneumonia;", "Pneumonia,").encode("cp1252"),
        CLEAN.replace(",", "\t").replace("Pneumonia\t", "Pneumonia,").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("code,title,parent,synonyms", "CODE, Title ,Parent,SYNONYMS"),
        CLEAN.replace("code,title,parent,synonyms", "Código,Descripción,Padre,Sinónimos"),
        "Our chest codes\n\n" + CLEAN.replace("\nJ90", "\n\n,,,\nJ90"),
        CLEAN.replace(",,\n", "\n").replace(",J18,\n", ",j18\n"),
    ],
    ids=["semicolons", "unicode text", "bom", "header case", "spanish header", "title row", "short rows"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, saved):
    assert list(read(saved)) == list(read(CLEAN))


def test_a_greek_file_is_read_in_its_code_page_and_searched_in_capitals(read):
    terminology = read(
        "Κωδικός;Τίτλος\nE11;Σακχαρώδης διαβήτης\nI48;Κολπική μαρμαρυγή\n".encode("cp1253"), "el"
    )

    for query in ("ΣΑΚΧΑΡΩΔΗΣ ΔΙΑΒΗΤΗΣ", "διαβητησ", "Σ.Δ.", "σδ"):
        assert [concept.code for concept in terminology.search(query)] == ["E11"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("j90,Effusion,,", "line 9: the code 'j90' is already on line 6"),
        (",Effusion,,", "line 9: this row has no code"),
        ("J94", "line 9: the code 'J94' has no title"),
        ("J94.0,Chylous effusion,J94,", "line 9: the parent 'J94' is not a code"),
        ("J94,Other,J94.0,\nJ94.0,Chylous effusion,J94,", "line 10: 'J94.0' is its own ancestor"),
        ('J94,"Other conditions,,\nJ95,Later,,', "line 9: a double quote"),
        ("J94,Other, pleural, conditions,,x", "line 9: the table has 4 columns, but this row has 6"),
        ("J" * 51 + ",Long,,", "line 9: this is not a code"),
    ],
)
def test_a_broken_row_is_refused_with_its_line(read, rows, message):
    with pytest.raises(Refusal, match=message):
        read(f"{CLEAN}{rows}\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no codes"),
        ("code,title\n", "holds no codes"),
        ("J90,Pleural effusion\nJ18,Pneumonia\n", "line 1: no column is named 'code'"),
        ("code,parent\nJ90,\n", "line 1: no column is named 'title'"),
        (b"PK\x03\x04workbook", "Save the terminology as a CSV"),
    ],
)
def test_a_file_that_is_no_terminology_is_refused(read, content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="Cannot read the terminology"):
        read_terminology(tmp_path / "gone.csv", "en")


def test_a_file_is_read_again_only_once_it_has_changed(tmp_path):
    path = tmp_path / "codes.csv"
    path.write_text(CLEAN)
    first = read_terminology(path, "en")
    assert read_terminology(path, "en") is first

    path.write_text(CLEAN + "J98.11,Atelectasis,,\n")

    assert len(read_terminology(path, "en")) == len(first) + 1


def test_a_written_terminology_reads_back_the_same(read, tmp_path):
    terminology = read(CLEAN + 'X1,"A ""quoted""; name",,"a; b, c"\n')

    write_terminology(terminology, tmp_path / "copy.csv")

    assert list(read_terminology(tmp_path / "copy.csv", "en")) == list(terminology)


@pytest.mark.parametrize(
    ("query", "codes"),
    [
        ("j18", ["J18", "J18.1", "J18.9"]),
        ("J181", ["J18.1"]),
        ("j9", ["J90", "J91.0"]),
        ("eff pleu", ["J90", "J91.0"]),
        ("effusions", ["J90", "J91.0"]),
        ("pleural efusion", ["J90", "J91.0"]),
        ("large malignant effusion", ["J91.0"]),
        ("MENIERE", ["H81.0"]),
        ("infection", ["J18.9"]),
        ("copd", ["J44.9"]),
        ("fracture", []),
        (" .* ", []),
        ("", []),
    ],
)
def test_search_finds_codes_and_words_best_first(read, query, codes):
    assert [concept.code for concept in read(CLEAN).search(query)] == codes


def test_search_stops_at_its_limit(read):
    assert [concept.code for concept in read(CLEAN).search("pneumonia", 1)] == ["J18"]
