from argparse import SUPPRESS
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.runtime import worker
from annotator.runtime.processes import stop_with_parent


class Command(GoldreadCommand):
    help = "Run one more Celery worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--private-queue", help=SUPPRESS)

    def handle(self, *, private_queue: str | None, **_: Any) -> None:
        stop_with_parent()
        if private_queue is None:
            self.say("A worker is running.")
        worker.run(private_queue)
