import json
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand, table
from annotator.selectors.prevalence import estimates
from annotator.selectors.prevalence.estimates import PATIENT, REPORT, Table
from annotator.services.learning import enlargement
from annotator.services.project import projects
from mlcore.errors import Refusal
from mlcore.evaluation import wording


class Command(GoldreadCommand):
    help = "Estimate how common each label is, corrected by the evaluation set, with 95% intervals."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--label", action="append", metavar="K", help="a label's key; default: all")
        parser.add_argument("--by", metavar="site|year|month|COLUMN", help="a figure for each group")
        parser.add_argument("--per", choices=(REPORT, PATIENT), default=REPORT, help="what is counted")
        parser.add_argument(
            "--margin", type=float, metavar="POINTS", help="say what ± so many percentage points takes"
        )
        parser.add_argument("--queue", action="store_true", help="draw and queue the readings for --margin")
        parser.add_argument("--json", action="store_true", help="write one JSON object")

    def handle(self, *, name: str, margin: float | None, queue: bool, **options: Any) -> None:
        if margin is not None:
            estimates.check_margin(margin)
        elif queue:
            raise Refusal("--queue needs the precision to aim for. Add --margin 2 for ± 2 percentage points.")
        found = estimates.of_project(
            projects.find(name), options["label"] or (), options["by"], options["per"]
        )
        queued = enlargement.enlarge_for(found, margin) if margin and queue else None
        if options["json"]:
            self.stdout.write(json.dumps(found.as_json(margin) | ({"queued": queued} if queue else {})))
        else:
            self.stdout.write(_as_text(found, margin))
        for note in found.notes():
            self.say(note)
        if queued is not None:
            self.say(f"Reports added to the evaluation set and queued: {queued:,}.")
        elif margin and (more := found.more_readings(margin)):
            self.say(f"± {margin:g} points takes about {more:,} more blind readings. --queue draws them.")


def _as_text(found: Table, margin: float | None) -> str:
    head = ["Label", "State", *filter(None, [found.by]), f"{found.per.capitalize()}s", "Read blind"]
    rows = [
        [
            *(row.question.label.key, row.question.state, *filter(None, [row.group])),
            *(
                f"{row.share.size:,}",
                f"{row.share.blind:,}",
                row.why_none or wording.share(row.share.estimate),
            ),
            *([f"{row.readings(row.to_draw(margin)):,}"] if margin else []),
        ]
        for row in found.rows
    ]
    return table([[*head, "Prevalence (95% interval)", *(["More readings"] if margin else [])], *rows])
