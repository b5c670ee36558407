"""Times searches by detail, a patient's page, the follow-ups and the table, at 100,000 CT reports.

python -m benchmarks.findings.search [--home FOLDER]

A real round scores 2,000 synthetic reports, which are then copied with their gold and predictions.
"""

import argparse
import io
import os
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import django

if TYPE_CHECKING:
    from annotator.models import Project

DISTINCT, COPIES, REPEATS = 2_000, 50, 5
COPIED = ["report__external_id", "round_id", "states", "rule_states", "probabilities", "findings"]
PAGES = [
    "reports/?label=nodule",
    "reports/?label=nodule&least.size=6&option.change=larger",
    "reports/?label=nodule&most.size=30",
    "reports/{report}/patient/",
    "reports/follow-ups/",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="keeps the project for another run")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GOLDREAD_HOME"] = str(parser.parse_args().home or scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
        django.setup()
        measure()


def build() -> "Project":
    """A twentieth of the reports has gold."""
    from annotator.models import Prediction, Project, Role
    from annotator.runtime import waiting
    from annotator.services.archive import importing
    from annotator.services.project import projects, team
    from annotator.storage import bulk
    from mlcore.loop import RoundSettings
    from mlcore.scheme import load_scheme
    from mlcore.synthetic import chest_ct_reports

    if project := Project.objects.filter(name="ct").first():
        return project
    project = projects.create("ct", load_scheme("chest-ct-en"))
    team.enrol("ada", project, [Role.ADMIN], "for the benchmark")
    made = chest_ct_reports(DISTINCT)
    records = [replace(it, labels=None, findings=None) if at % 20 else it for at, it in enumerate(made)]
    importing.store(project, records, ["reports"])
    waiting.run_round(project, RoundSettings(), lambda _: None)
    project.refresh_from_db()
    scored = {it.pop("report__external_id"): it for it in Prediction.objects.values(*COPIED)}
    for copy in range(1, COPIES):
        copies = [replace(it, id=f"{it.id}/{copy}", patient=f"{it.patient}/{copy}") for it in records]
        importing.store(project, copies, ["copies"])
        added = project.batches.latest("pk").reports.values_list("pk", "external_id")
        Prediction.objects.bulk_create(
            Prediction(report_id=pk, **scored[it.split("/")[0]]) for pk, it in added
        )
    bulk.update_statistics(DISTINCT * COPIES, Prediction)
    return project


def measure() -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client

    from annotator.selectors.export.export_file import Export

    call_command("migrate", verbosity=0)
    project, client = build(), Client(headers={"host": "localhost"})
    client.force_login(project.members.get().user)
    print(f"| On {connection.vendor} | Median ms |\n|---|---|")
    for page in PAGES:
        address, times = project.get_absolute_url() + page.format(report=project.reports.latest("pk").pk), []
        for _ in range(REPEATS):
            start = time.perf_counter()
            assert client.get(address).status_code == 200
            times.append(time.perf_counter() - start)
        print(f"| {page} | {statistics.median(times) * 1000:.0f} |", flush=True)
    start = time.perf_counter()
    rows = Export("labels", "csv", "finding").write(project, project.reports.included(), io.BytesIO())
    print(f"\nThe best labels by finding: {rows:,} rows in {time.perf_counter() - start:.0f} s")
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
