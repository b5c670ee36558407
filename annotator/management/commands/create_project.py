from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP
from annotator.management.base import GoldreadCommand
from annotator.services.project import projects
from annotator.services.scheme import terminologies
from mlcore.scheme import load_scheme


class Command(GoldreadCommand):
    help = "Create a project from a label scheme."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--scheme", required=True, help=SCHEME_HELP)
        parser.add_argument(
            "--eval-size", type=int, help="default: 300 reports, or a tenth of a smaller pool"
        )
        parser.add_argument("--readers", type=int, default=1, help="independent readers for each report")

    def handle(self, *, name: str, scheme: str, eval_size: int | None, readers: int, **_: Any) -> None:
        loaded = load_scheme(scheme)
        files = terminologies.files_of(loaded)
        projects.create(name, loaded, evaluation_size=eval_size, readers=readers, code_files=files)
        parts = {"labels": loaded.labels, "entity types": loaded.spans}
        held = " and ".join(f"{len(entries)} {noun}" for noun, entries in parts.items() if entries)
        self.say(f"Created '{name}' with {held}.")
