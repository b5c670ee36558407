from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.services.backup import writing


class Command(GoldreadCommand):
    help = "Write the database, models, releases, terminologies and secrets to one archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        self.say(f"Backed up to {file}. {writing.write(file).summary()}")
