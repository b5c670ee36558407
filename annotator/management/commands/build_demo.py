from typing import Any

from annotator.management.base import GoldreadCommand
from annotator.runtime.processes import stop_with_parent
from annotator.services.project import demo


class Command(GoldreadCommand):
    help = "Internal: the process in which 'serve --demo' builds its projects."
    # The server has migrated already.
    uses_database = False

    def handle(self, **_: Any) -> None:
        from annotator.jobs import demo_studies

        stop_with_parent()
        for name in demo.missing():
            for round_ in demo_studies.build(name).rounds.published():
                self.say(f"{name}: {round_.job.message}")
