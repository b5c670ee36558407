import json
import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand, table
from annotator.models import Cohort, Project
from annotator.selectors.cohorts import criteria as cohort_criteria
from annotator.selectors.cohorts.standing import Standing, summary
from annotator.selectors.cohorts.table import GROUPINGS, CohortTable, checked
from annotator.selectors.export.export_file import format_of
from annotator.services import cohorts
from annotator.services.project import projects
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = "Count, save, check or export a cohort. With a project alone, list its cohorts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("cohort", nargs="?", help="a saved cohort, or the name to save --criteria under")
        parser.add_argument(
            "--criteria", metavar="JSON|FILE", help="the conditions; the manual has their form"
        )
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--rename", metavar="NAME")
        action.add_argument("--delete", action="store_true")
        action.add_argument(
            "--sample", type=int, metavar="N", help="queue N random members for blind reading"
        )
        action.add_argument(
            "-o", "--output", type=Path, metavar="PATH", help="export it; - for standard output"
        )
        parser.add_argument(
            "--by", choices=GROUPINGS, default=GROUPINGS[0], help="what an exported row stands for"
        )
        parser.add_argument("--format", help="csv, xlsx, parquet or jsonl; default: as PATH ends, else csv")
        parser.add_argument("--json", action="store_true", help="write the counts as one JSON object")

    def handle(self, *, name: str, cohort: str | None, criteria: str | None, **options: Any) -> None:
        project, output = projects.find(name), options["output"]
        changes = options["delete"] or options["rename"] is not None or options["sample"] is not None
        if (changes and (cohort is None or criteria)) or (output and cohort is None and criteria is None):
            raise Refusal("That needs a saved cohort. Give its name after the project's, without --criteria.")
        if cohort is None and criteria is None:
            self._list(project, options["json"])
            return
        format = options["format"] or format_of(output) or "csv"
        if checked(format, options["by"]).writer.is_binary and str(output) == "-" and sys.stdout.isatty():
            raise Refusal("A terminal cannot show that format. Name a file with -o.")
        chosen = self._chosen(project, cohort, criteria)
        if options["delete"]:
            cohorts.delete(chosen)
            self.say("The cohort is deleted. Its reports and their readings stay.")
            return
        if options["rename"] is not None:
            cohorts.save(project, options["rename"], chosen.criteria, cohort=chosen)
        if options["sample"] is not None:
            self.say(cohorts.sent(cohorts.send_sample(chosen, options["sample"])))
        found = Standing(chosen)
        if output:
            rows = CohortTable(found.matching, format, options["by"])
            self.log_reports(rows.report_ids())
            self.say(f"{_as_text(found)}\nRows exported: {self.write_out(rows.write, output):,}.")
        else:
            self.stdout.write(json.dumps(found.as_json()) if options["json"] else _as_text(found))

    def _chosen(self, project: Project, name: str | None, criteria: str | None) -> Cohort:
        saved = None if name is None else cohorts.named(project, name)
        if criteria is None:
            if saved is None:
                raise Refusal(
                    f"There is no cohort '{name}'. Add --criteria to save it, or leave it out for a list."
                )
            return saved
        if not criteria.lstrip().startswith(("{", "[")):
            with Path(criteria).open(encoding="utf-8-sig", errors="replace") as file:
                criteria = file.read(cohort_criteria.LONGEST_JSON + 1)
        given = cohort_criteria.from_text(criteria)
        if name is None:
            return Cohort(project=project, criteria=given)
        chosen = cohorts.save(project, name, given, cohort=saved)
        self.say(f"The cohort is {'changed' if saved else 'saved'}.")
        return chosen

    def _list(self, project: Project, as_json: bool) -> None:
        saved = [summary(it, project.scheme) for it in project.cohorts.order_by("pk")]
        rows = [(it["name"], it["told"] or f"Needs mending. {it['fault']}") for it in saved]
        self.stdout.write(
            json.dumps({"cohorts": saved}) if as_json else table([("Cohort", "Criteria"), *rows])
        )


def _as_text(found: Standing) -> str:
    counts, (no_label, no_column) = found.counts, found.undecided
    rows = [
        ("Criteria", summary(found.cohort, found.cohort.project.scheme)["told"]),
        ("Reports", f"{counts.reports:,}; certain without the model: {counts.confirmed:,}"),
        ("Patients", f"{counts.patients:,}"),
        ("Cannot be told", f"{no_label:,} for want of a label, {no_column:,} for want of a column"),
        ("False inclusions", found.false_inclusions),
        ("Misses", found.misses),
    ]
    if found.unfamiliar:
        rows.append(
            ("Unfamiliar", f"{found.unfamiliar:,} unread, which the model cannot be trusted to place")
        )
    if it := found.sample:
        result = "" if it.confirmed is None else f", {it.confirmed:,} confirmed"
        rows.append(("Sample", f"{it.read:,} of {it.size:,} read{result}"))
    return table(rows)
