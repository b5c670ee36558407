from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.selectors.paper import draft
from annotator.services.project import projects


class Command(GoldreadCommand):
    help = "Draft a paper's methods and results in Markdown, from what happened in the project."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            metavar="PATH",
            help="a file, which gets its SVG figures beside it; a folder that exists; or a .zip",
        )

    def handle(self, *, name: str, output: Path | None, **_: Any) -> None:
        drafted = draft.of_project(projects.find(name))
        if output and output.is_dir():
            output /= draft.FILE_NAME
        if output is None or str(output) == "-":
            self.stdout.write(drafted.text)
        elif output.exists() and not output.is_file():
            # A device has no room for figures beside it.
            self._write(drafted.text.encode(), output)
        elif output.suffix.lower() == ".zip":
            self._write(drafted.zipped(), output)
            self.say(f"The draft and its figures are in {output}.")
        else:
            files = drafted.files(output.name)
            for file, content in files.items():
                self._write(content, output.with_name(file))
            self.say(f"Written in {output.parent}: {', '.join(reversed(files))}.")
        self.say(f"Gaps marked for the author: {drafted.gaps}.")

    def _write(self, content: bytes, path: Path) -> None:
        self.write_out(lambda out: out.write(content), path)
