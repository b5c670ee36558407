from itertools import groupby
from operator import attrgetter
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.selectors import label_standing, next_step, progress
from annotator.services.background import jobs
from annotator.services.project import projects


class Command(GoldreadCommand):
    help = (
        "Show a project's counts, its queue, which labels have settled, what to do next, and its latest jobs."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        project = projects.find(name)
        counts = progress.of_project(project)
        lines = [
            f"Reports: {counts.reports:,}",
            f"Gold: {counts.gold:,}",
            f"Evaluation set: {counts.evaluation_read:,} of {counts.evaluation:,} read",
            f"Automatic labels: {counts.automatic:,}",
            f"Queue: {counts.waiting_total:,}",
            *(f"  {reason}: {count:,}" for reason, count in counts.waiting),
        ]
        if (standings := label_standing.of_project(project)).labels:
            lines.append(f"Labels after round {standings.round}:")
        for status, labels in groupby(standings.labels, attrgetter("status_title")):
            lines.append(f"  {status}: {'; '.join(label.title for label in labels)}")
        jobs.fail_abandoned()
        step = next_step.for_admin(project, counts)
        lines += [f"Stage: {step.stage.caption}", f"Next: {step.title}. {step.why}"]
        lines += [f"  {link.text}: {link.url}" for link in (step.action, step.onward) if link]
        for job in progress.recent_jobs(project):
            state = f"{job.state} {job.progress:.0%}" if job.active else job.state
            lines.append(f"{job.created_at:%Y-%m-%d %H:%M} UTC  {job.kind}, {state}: {job.message}")
        self.stdout.write("\n".join(lines))
