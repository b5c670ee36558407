from functools import cache
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.arguments import (
    SCHEME_HELP,
    add_file_options,
    add_learner_options,
    read_options,
    round_settings,
)
from annotator.management.base import GoldreadCommand
from annotator.services.archive import incoming
from mlcore.loop import train
from mlcore.scheme import load_scheme
from mlcore.voters import check_replaceable


class Command(GoldreadCommand):
    help = 'Train a model on a file. Records with labels or spans are gold; the "test" split is left out.'
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--scheme", required=True, help=SCHEME_HELP)
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the model's folder")
        add_learner_options(parser)
        add_file_options(parser)

    def handle(self, *, scheme: str, file: Path, out: Path, **options: Any) -> None:
        loaded = load_scheme(scheme)
        settings = round_settings(options, loaded, self.say)
        check_replaceable(out)
        records, remark = incoming.read_for_training(loaded, [file], read_options(options | {"gold": True}))
        say_once = cache(self.say)
        train(loaded, records, settings, lambda step, _: say_once(step)).save(out)
        self.say(f"The model is in {out}.{remark}")
