from datetime import date
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.models import AuditEvent
from annotator.selectors import audit_events
from annotator.services.project import projects


class Command(GoldreadCommand):
    help = "Write the audit log as CSV to standard output, oldest first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="a project; default: every event")
        parser.add_argument("--kind", choices=AuditEvent.Kind.values)
        parser.add_argument("--user")
        parser.add_argument("--report", metavar="ID")
        for option in ("--since", "--until"):
            parser.add_argument(option, type=date.fromisoformat, metavar="YYYY-MM-DD")

    def handle(self, *, name: str | None, **options: Any) -> None:
        project = projects.find(name) if name else None
        events = audit_events.of_project(project) if project else AuditEvent.objects.all()
        filters = {key: options[key] for key in ("kind", "user", "report", "since", "until")}
        for line in audit_events.as_csv(audit_events.narrowed(events, project, **filters)):
            self.stdout.write(line, ending="")
