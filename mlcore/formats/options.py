"""What readers and writers are told beside the records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlcore.scheme import Label, RelationType, Scheme

# As a column's name in the options: use no column for that role, whatever the headers say.
NO_COLUMN = "-"


@dataclass(frozen=True)
class ExportLayout:
    """What a writer must know before it has seen the records."""

    scheme: Scheme
    # The keys that the records may have, in the order of a table's columns.
    keys: tuple[str, ...]
    meta_keys: tuple[str, ...] = ()
    # False for a model's or the rules' labels, which another tool must not take for finished work.
    by_people: bool = False
    # For a workbook's temporary files, which hold patient data.
    scratch: Path | None = None
    # What earlier versions of the scheme had, and the records still have answers for.
    removed_labels: tuple[Label, ...] = ()
    removed_span_types: tuple[str, ...] = ()
    removed_relations: tuple[RelationType, ...] = ()
    # The types of each further column's values.
    meta_types: Mapping[str, frozenset[type]] = field(default_factory=dict)

    @property
    def labels(self) -> tuple[Label, ...]:
        return (*self.scheme.labels, *self.removed_labels)

    @property
    def span_types(self) -> tuple[str, ...]:
        return (*self.scheme.span_types, *self.removed_span_types)

    @property
    def relations(self) -> tuple[RelationType, ...]:
        return (*self.scheme.relations, *self.removed_relations)


@dataclass(frozen=True)
class ReadOptions:
    """What the user knows about a file. An empty field is found from the file itself."""

    format: str = ""
    encoding: str = ""
    # Several are joined, each under its name as a heading. Among them, "" is the usual column.
    text_column: str | Sequence[str] = ""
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
    sheet: str = ""  # the one sheet of a workbook to read
    empty_ann_is_gold: bool = False  # brat: an empty .ann says that a reader found no entities
    # For an import: the labeller whose answers these are. A row then needs only an id or a text.
    suggestions: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.text_column, str):
            names = tuple(dict.fromkeys(self.text_column))
            object.__setattr__(self, "text_column", names if len(names) > 1 else "".join(names))

    @property
    def text_columns(self) -> tuple[str, ...]:
        return (self.text_column,) if isinstance(self.text_column, str) else tuple(self.text_column)

    def column(self, role: str) -> str:
        return self.text_columns[0] if role == "text" else str(getattr(self, f"{role}_column"))
