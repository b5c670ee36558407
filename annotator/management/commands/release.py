from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.selectors import patient_keys
from annotator.selectors.export import release_files
from annotator.services import releases
from annotator.services.project import projects
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = "Freeze the gold set under a name, or write out the release that has that name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("release")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="FOLDER", help="write the gold and its data sheet here"
        )

    def handle(self, *, name: str, release: str, output: Path | None, **_: Any) -> None:
        project = projects.find(name)
        if output and output.exists() and not output.is_dir():
            raise Refusal(f"{output} is a file, and a release is written as two. Name a folder.")
        if frozen := release_files.find(project, release):
            warning = patient_keys.withdrawal_warning(frozen)
            if output or not warning:
                release_files.open_gold(frozen).close()
            self.say(f"'{frozen.name}' was frozen on {frozen.created_at:%Y-%m-%d}, and stays as it was.")
            if warning:
                self.say(warning)
        else:
            frozen = releases.freeze(project, release)
            self.say(f"The release '{frozen.name}' is frozen. Reports: {frozen.count:,}.")
        if output:
            self.log_reports(report_id for report_id, _ in release_files.reports_in(frozen))
            self.say("Written: {} and {}.".format(*releases.write_out(frozen, output)))
        self.stdout.write(f"{frozen.sha256}  {release_files.file_name(frozen, 'jsonl')}")
