from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.services.privacy import withdrawing
from annotator.services.project import projects
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = "Delete a patient's reports and their readings from a project, and keep them out of later imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("patient", help="the hospital's id, also where the import was de-identified")
        parser.add_argument("--yes", action="store_true", help="without it, only say what would go")

    def handle(self, *, name: str, patient: str, yes: bool, **_: Any) -> None:
        project = projects.find(name)
        if not yes:
            extent = withdrawing.extent(project, patient)
            raise Refusal(f"This would delete {extent} for good. To go ahead, add --yes.")
        self.say(withdrawing.withdraw(project, patient))
        self.say(
            "Backups, release files, model folders and earlier exports are as they were. Deal with them too."
        )
