import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.models import Project
from annotator.selectors.export import exports
from annotator.selectors.export.export_file import GROUPINGS, Export, format_of
from annotator.services.project import projects
from mlcore.errors import Refusal
from mlcore.formats import WRITERS


class Command(GoldreadCommand):
    help = "Export the gold set, labels for every report, the reports, the queue or the model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--what", choices=[*exports.EXPORTS, "model"], default="gold")
        parser.add_argument(
            "--format",
            help=f"{', '.join(WRITERS)}; default: jsonl, unless PATH ends in .csv, .xlsx or .parquet",
        )
        parser.add_argument("--by", choices=GROUPINGS, default="report", help="what a row stands for")
        parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: standard output")

    def handle(
        self, *, name: str, what: str, format: str | None, by: str, output: Path | None, **_: Any
    ) -> None:
        project = projects.find(name)
        if what != "model":
            self._write(project, Export(what, format or format_of(output) or "jsonl", by), output)
        elif output is None:
            raise Refusal("A model is a folder. Name one with -o.")
        else:
            _copy_model(project, output)
            self.say(f"The model is in {output}. {exports.model_warning(project)}".strip())

    def _write(self, project: Project, export: Export, output: Path | None) -> None:
        if export.writer.is_binary and output is None and sys.stdout.isatty():
            raise Refusal(
                f"That is a {export.writer.suffix} file, which a terminal cannot show. Name one with -o."
            )
        export.check(project)
        reports = project.reports.included()
        self.log_reports(export.report_ids(project, reports))
        count = self.write_out(partial(export.write, project, reports), output)
        self.say(f"Records exported as {export.writer.title}: {count:,}.{export.remarks(project, reports)}")


def _copy_model(project: Project, target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise Refusal(f"{target} is not an empty folder. Name a new one.")
    shutil.copytree(exports.model_folder(project), target, dirs_exist_ok=True)
