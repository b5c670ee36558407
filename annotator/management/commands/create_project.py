from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import SCHEME_HELP
from annotator.management.base import GoldreadCommand
from annotator.selectors.scheme import terminologies
from annotator.services.project import projects
from mlcore.errors import Refusal
from mlcore.scheme import BLANK, blank_scheme, load_scheme


class Command(GoldreadCommand):
    help = "Create a project from a label scheme."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--scheme", required=True, help=f"{SCHEME_HELP}, or '{BLANK}' for your own labels"
        )
        parser.add_argument(
            "--label", action="append", help="a label of the blank scheme; repeat it for more"
        )
        parser.add_argument("--language", help="the language of the blank scheme; default: en")
        parser.add_argument(
            "--eval-size", type=int, help="default: 300 reports, or a tenth of a smaller pool"
        )
        parser.add_argument("--readers", type=int, default=1, help="independent readers for each report")

    def handle(
        self,
        *,
        name: str,
        scheme: str,
        eval_size: int | None,
        readers: int,
        label: list[str] | None,
        language: str | None,
        **_: Any,
    ) -> None:
        if scheme != BLANK and (label or language):
            raise Refusal(
                f"--label and --language are for a new scheme. Give --scheme {BLANK}, or leave them out."
            )
        loaded = blank_scheme(name, language or "en", label or []) if scheme == BLANK else load_scheme(scheme)
        files = terminologies.files_of(loaded)
        projects.create(name, loaded, evaluation_size=eval_size, readers=readers, code_files=files)
        parts = {"labels": loaded.labels, "entity types": loaded.spans, "relations": loaded.relations}
        held = " and ".join(f"{len(entries)} {noun}" for noun, entries in parts.items() if entries)
        self.say(f"Created '{name}' with {held}.")
