from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.services.background import jobs
from annotator.services.learning import rounds
from annotator.services.project import projects


class Command(GoldreadCommand):
    help = "Cancel the round under way. The last model and labels stay."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        if job := rounds.active_job(projects.find(name)):
            jobs.cancel(job)
        self.say("The round is cancelled." if job else "No round is under way.")
