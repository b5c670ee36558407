from dataclasses import dataclass

# As a column's name in the options: use no column for that role, whatever the headers say.
NO_COLUMN = "-"


@dataclass(frozen=True)
class ReadOptions:
    """What the user knows about a file. An empty field is found from the file itself."""

    format: str = ""
    encoding: str = ""
    text_column: str = ""
    id_column: str = ""
    site_column: str = ""
    patient_column: str = ""
    date_column: str = ""
    date_order: str = ""  # "dmy" or "mdy"
    code_page: str = "cp1252"  # for files that are not Unicode; the scheme language's
    gold: bool = False  # take labels, spans and split
    corrections: bool = False  # for an import: another text under a known id replaces the stored one
    # For an import. The readers then keep the names of files and reports out of their messages.
    deidentify: bool = False

    def column(self, role: str) -> str:
        return str(getattr(self, f"{role}_column"))
