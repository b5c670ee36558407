"""Options that several commands take."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from mlcore.formats import FORMATS, ReadOptions
from mlcore.loop.settings import ARCHITECTURES, LEARNERS, RECIPES, RoundSettings

SCHEME_HELP = "a built-in scheme's name or a YAML file"


def add_file_options(parser: CommandParser) -> None:
    parser.add_argument("--format", help=f"{', '.join(FORMATS)}; default: as the file shows")
    parser.add_argument("--encoding", help="such as cp1252; default: Unicode or the language's code page")
    for role in ("text", "id", "site", "patient", "date"):
        parser.add_argument(f"--{role}-column", metavar="C", help=f"the column that holds the {role}")
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="for dates such as 03/04/2024")


def add_learner_options(parser: CommandParser) -> None:
    parser.add_argument("--learner", choices=LEARNERS, help=f"default: {LEARNERS[0]}")
    parser.add_argument(
        "--encoder", type=_encoder, help="for the transformer: a Hugging Face name or a folder"
    )
    parser.add_argument("--architecture", choices=ARCHITECTURES, help="what the transformer reads at a time")
    parser.add_argument("--recipe", choices=RECIPES, help=f"what to train on; default: {RECIPES[0]}")
    parser.add_argument("--ensemble", action="store_true", help="a majority vote of five models")
    parser.add_argument("--seed", type=int)


def _encoder(name: str) -> str:
    # The worker may have started in another folder.
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def _given(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    return {field.name: options[field.name] for field in fields(kind) if options.get(field.name) is not None}


def read_options(options: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**_given(ReadOptions, options))


def round_settings(options: dict[str, Any]) -> RoundSettings:
    return RoundSettings(**_given(RoundSettings, options))
