from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.services.export import exports
from annotator.services.project import projects
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = (
        "Export the gold set, the reports, the queue, labels for every report, automatic labels or the model."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--what", choices=[*exports.EXPORTS, "model"], default="gold")
        parser.add_argument("--format", choices=["jsonl"], default="jsonl", type=str.lower)
        parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: standard output")

    def handle(self, *, name: str, what: str, output: Path | None, **_: Any) -> None:
        project = projects.find(name)
        if what != "model":
            count = self.write_objects(exports.EXPORTS[what](project, project.reports.included()), output)
            self.say(f"Records exported as JSONL: {count:,}.")
        elif output is None:
            raise Refusal("A model is a folder. Name one with -o.")
        else:
            exports.copy_model(project, output)
            self.say(f"The model is in {output}.")
