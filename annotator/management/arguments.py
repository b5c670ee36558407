"""Options that several commands take."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from mlcore.formats import FORMATS, ReadOptions
from mlcore.loop import ARCHITECTURES, LEARNERS, RECIPES, RoundSettings
from mlcore.scheme import Scheme

SCHEME_HELP = "a built-in scheme's name or a YAML file"


def add_file_options(parser: CommandParser) -> None:
    parser.add_argument("--format", help=f"{', '.join(FORMATS)}; default: as the file shows")
    parser.add_argument("--encoding", help="such as cp1252; default: Unicode or the language's code page")
    parser.add_argument(
        "--text-column",
        action="append",
        metavar="C",
        help="the column that holds the text; several are joined, each under its name as a heading",
    )
    for role in ("id", "site", "patient", "date"):
        parser.add_argument(f"--{role}-column", metavar="C", help=f"the column that holds the {role}")
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="for dates such as 03/04/2024")
    parser.add_argument("--sheet", help="the one sheet of a workbook to read; default: all that hold reports")
    parser.add_argument(
        "--empty-ann-is-gold", action="store_true", help="brat: an empty .ann means read, with no entities"
    )


def add_learner_options(parser: CommandParser) -> None:
    parser.add_argument("--learner", choices=LEARNERS, help=f"default: {LEARNERS[0]}")
    parser.add_argument(
        "--encoder", type=_encoder, help="for the transformer: a Hugging Face name or a folder"
    )
    parser.add_argument("--architecture", choices=ARCHITECTURES, help="what the transformer reads at a time")
    parser.add_argument("--recipe", choices=RECIPES, help=f"what to train on; default: {RECIPES[0]}")
    parser.add_argument("--ensemble", action="store_true", help="a majority vote of five models")
    parser.add_argument("--seed", type=int)
    parser.add_argument(
        "--adapt", action="store_true", help="first adapt the transformer's encoder to the reports' language"
    )
    tagger = parser.add_argument_group("for the transformer tagger")
    tagger.add_argument("--focal-loss", action="store_true", help="weigh hard words more than easy ones")
    tagger.add_argument("--whole-documents", action="store_true", help="first train on whole reports")
    tagger.add_argument(
        "--trials", type=int, metavar="N", help="search for settings with Optuna, in N trials"
    )
    tagger = parser.add_argument_group("for the bilstm-crf tagger")
    tagger.add_argument("--vectors", metavar="FILE", help="pretrained word vectors")
    tagger.add_argument("--transfer", metavar="FILE", help="records with negation cues, to learn from first")


def _encoder(name: str) -> str:
    # The worker may have started in another folder.
    return str(Path(name).resolve()) if name and Path(name).is_dir() else name


def _given(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    return {field.name: options[field.name] for field in fields(kind) if options.get(field.name) is not None}


def read_options(options: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**_given(ReadOptions, options))


def round_settings(options: dict[str, Any], scheme: Scheme, say: Callable[[str], None]) -> RoundSettings:
    """Refuse what the scheme cannot use, and `say` what the learner will not."""
    settings = RoundSettings(**_given(RoundSettings, options))
    settings.model(scheme)
    for remark in settings.idle_options(scheme):
        say(remark)
    return settings.with_full_paths()
