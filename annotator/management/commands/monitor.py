import json
import sys
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand, table
from annotator.selectors.monitoring.alerts import Monitor
from annotator.selectors.monitoring.tallies import Tally
from annotator.services.project import projects
from mlcore.evaluation import wording

NEEDS_A_LOOK = 3
_HEAD = ["Month", "Site", "Reports", "Unfamiliar", "New words", "Audited", "Error (95% interval)", "Shifts"]


class Command(GoldreadCommand):
    help = "Show drift by month and site, and say when to run a round. Exits 3 when something needs a look."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--json", action="store_true", help="write one JSON object")

    def handle(self, *, name: str, **options: Any) -> None:
        found = Monitor(projects.find(name))
        if options["json"]:
            self.stdout.write(json.dumps(found.as_json()))
        else:
            if found.tallies.rows:
                self.stdout.write(table([_HEAD, *map(_cells, found.tallies.rows)]) + "\n\n")
            self.stdout.write("\n".join([*found.notes, *(it.message for it in found.alerts), found.verdict]))
        if found.alerts:
            sys.exit(NEEDS_A_LOOK)


def _cells(row: Tally) -> list[object]:
    share = row.unfamiliar_share
    return [
        *(row.month, row.site or "all", f"{row.reports:,}"),
        *("-" if share is None else wording.percent(share), len(row.new_words)),
        *(row.audited, wording.share(row.error) if row.audited else "-"),
        ", ".join(f"{it.question.title} {'up' if it.share > it.before else 'down'}" for it in row.shifts),
    ]
