from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.services.backup import restoring


class Command(GoldreadCommand):
    help = "Put a backup in place of everything that this Goldread holds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="even if there is work that it lacks")

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        restored = restoring.restore(file, replace=replace)
        manifest = restored.manifest
        self.say(f"Restored the backup of {manifest.created_at:%Y-%m-%d %H:%M} UTC. {manifest.summary()}")
        if restored.safety_copy:
            self.say(f"What was here is in {restored.safety_copy}. Delete that once you no longer need it.")
