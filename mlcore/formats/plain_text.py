"""One report a file, with the file's stem as its id."""

from mlcore.formats.table import Source, Table


def read(source: Source) -> Table:
    cells = {"id": source.stem, "text": source.text}
    return Table(source.name, list(cells), [(1, cells)], unit="", roles={"id": "id", "text": "text"})
