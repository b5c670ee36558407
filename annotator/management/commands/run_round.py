from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import add_learner_options, round_settings
from annotator.management.base import GoldreadCommand
from annotator.runtime import waiting
from annotator.selectors import workers
from annotator.services.learning import rounds
from annotator.services.project import projects
from mlcore.loop import STRATEGIES


class Command(GoldreadCommand):
    help = "Retrain, score every report, auto-label, and queue the doubtful reports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--size", type=int, help="reports to queue; default: 50")
        parser.add_argument("--strategy", choices=STRATEGIES, help=f"default: {STRATEGIES[0]}")
        parser.add_argument(
            "--llm",
            type=int,
            default=0,
            metavar="N",
            help="first ask the language model about up to N more reports",
        )
        add_learner_options(parser)
        parser.add_argument("--wait", action="store_true", help="return when done; needs no worker")

    def handle(self, *, name: str, wait: bool, llm: int, **options: Any) -> None:
        project = projects.find(name)
        settings = round_settings(options, project.scheme, self.say)
        if wait:
            self.say(waiting.run_round(project, settings, self.say, llm).message)
        else:
            rounds.launch(project, settings, llm=llm)
            waits = (
                ""
                if workers.worker_is_alive()
                else " It waits for a worker: run 'goldread serve' or 'goldread worker'."
            )
            self.say(f"The round is launched.{waits}")
