import sys
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.models import Role
from annotator.services.project import projects, team, tokens


class Command(GoldreadCommand):
    help = "Create an account, or add roles to one. A generated password goes to standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--project", help="leave out for an admin who will create projects in the browser"
        )
        parser.add_argument(
            "--role", required=True, action="append", choices=Role.values, help="can be repeated"
        )
        parser.add_argument(
            "--password-stdin", action="store_true", help="set the password from standard input"
        )
        parser.add_argument(
            "--token", action="store_true", help="print a new API token, and nothing else, on standard output"
        )

    def handle(
        self, *, name: str, project: str | None, role: list[str], password_stdin: bool, token: bool, **_: Any
    ) -> None:
        password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
        generated = team.enrol(name, None if project is None else projects.find(project), role, password)
        self.say(
            f"{name} has the role {' and '.join(role)} in '{project}'."
            if project
            else f"{name} can create projects."
        )
        if token:
            if generated:
                self.say(f"Their password: {generated}")
            self.stdout.write(tokens.issue(User.objects.get(username=name), "The command line"))
        elif generated:
            self.say("Their password:")
            self.stdout.write(generated)
