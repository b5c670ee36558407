from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import add_file_options, read_options
from annotator.management.base import GoldreadCommand
from annotator.services.archive import importing
from annotator.services.project import projects


class Command(GoldreadCommand):
    help = "Import reports: all of them, or none if a file is refused."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--gold", action="store_true", help="take the labels in the file as gold")
        add_file_options(parser)

    def handle(self, *, name: str, files: list[Path], **options: Any) -> None:
        project = projects.find(name)
        records, remark = importing.read(project.scheme, files, read_options(options))
        self.say(f"{importing.store(project, records, [file.name for file in files])}{remark}")
