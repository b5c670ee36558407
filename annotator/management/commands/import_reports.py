from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import add_file_options, read_options
from annotator.management.base import GoldreadCommand
from annotator.runtime import waiting
from annotator.services.archive import incoming, uploads
from annotator.services.project import projects


def _name(given: str) -> str:
    # An empty name would import the file as if the option were not there.
    return given or " "


class Command(GoldreadCommand):
    help = "Import reports: all of them, or none if a file is refused."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--gold", action="store_true", help="take the file's labels and spans as gold")
        parser.add_argument(
            "--suggestions",
            metavar="VOTER",
            type=_name,
            help="take the file's labels as the answers of the labeller of this name, and never as gold",
        )
        parser.add_argument(
            "--corrections",
            action="store_true",
            help="take another text, patient, site or date under a known id as a correction",
        )
        parser.add_argument(
            "--deidentify",
            action="store_true",
            help="replace names, birth dates, numbers and addresses; key patient ids. Patterns miss things",
        )
        parser.add_argument(
            "--label",
            action="store_true",
            help="then label the new reports with the current model, and queue a small blind sample",
        )
        add_file_options(parser)

    def handle(self, *, name: str, files: list[Path], label: bool, **options: Any) -> None:
        project = projects.find(name)
        given = read_options(options)
        with incoming.read(project.scheme, files, given, project=project, via="command") as read:
            outcome = uploads.store(project, read, given)
        self.say(outcome)
        if label:
            # The import stands, whatever becomes of the labelling.
            self.log_reports(())
            self.say(waiting.label_new_reports(project, self.say).message)
