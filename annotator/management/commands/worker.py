from typing import Any

from annotator.management.base import GoldreadCommand
from annotator.runtime import worker
from annotator.runtime.processes import stop_with_parent


class Command(GoldreadCommand):
    help = "Run one more Celery worker."

    def handle(self, **_: Any) -> None:
        stop_with_parent()
        self.say("A worker is running.")
        worker.run()
