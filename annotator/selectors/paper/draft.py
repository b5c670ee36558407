"""The whole draft: as one text, or as a file with its figures beside it."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePath
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import timezone

from annotator.models import Project
from annotator.selectors.export import conduct
from annotator.selectors.export.markdown import escape
from annotator.selectors.paper import checklists, methods, results
from annotator.selectors.paper.phrases import GAP
from annotator.selectors.paper.results import Figure
from annotator.selectors.paper.study import Study

FILE_NAME = "methods.md"


@dataclass(frozen=True)
class Draft:
    blocks: list[str | Figure]

    @property
    def figures(self) -> list[Figure]:
        return [it for it in self.blocks if isinstance(it, Figure)]

    @property
    def text(self) -> str:
        """It stands alone: a list or a table has the numbers of each figure."""
        return "\n\n".join(it for it in self.blocks if isinstance(it, str)) + "\n"

    @property
    def gaps(self) -> int:
        return self.text.count(GAP)

    def files(self, name: str = FILE_NAME) -> dict[str, bytes]:
        """The figures, and last the text that shows them, by file name."""
        names = {it: f"{PurePath(name).stem}-{it.name}.svg" for it in self.figures}
        blocks = (it if isinstance(it, str) else f"![{it.caption}]({quote(names[it])})" for it in self.blocks)
        texts = {names[it]: it.svg for it in self.figures} | {name: "\n\n".join(blocks)}
        return {file: f"{text}\n".encode() for file, text in texts.items()}

    def zipped(self) -> bytes:
        with ZipFile(out := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name, content in self.files().items():
                archive.writestr(name, content)
        return out.getvalue()


def of_project(project: Project) -> Draft:
    study = Study(project)
    return Draft(
        [
            f"# Methods and results: {escape(project.name)}",
            f"Drafted on {timezone.localdate()} from the project's records. Check every sentence, and "
            "fill in each gap that is marked for the author.",
            *([conduct.SYNTHETIC] if project.synthetic else []),
            "## What this study did not do",
            "\n".join(f"- {it}" for it in methods.omissions(study)),
            *methods.write(study),
            *results.write(study),
            *checklists.write(study),
        ]
    )
