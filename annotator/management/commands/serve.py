from argparse import SUPPRESS
from typing import Any

from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.runtime import server
from annotator.runtime.processes import child, stop_with_parent
from annotator.services.project import demo, projects
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = "Run the web server and a Celery worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add demo projects of synthetic reports")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="when workers run elsewhere")
        parser.add_argument(
            "--processes",
            type=int,
            choices=range(1, 65),
            metavar="N",
            default=server.PROCESSES,
            help="of the web server (default: %(default)s)",
        )
        parser.add_argument("--beside", action="store_true", help=SUPPRESS)

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        stop_with_parent()
        listener = server.listen(host, port, first=not options["beside"])
        if options["beside"]:
            server.serve(listener, processes=1, with_worker=False, announce=lambda _: None)
            return
        accounts = self.prepare_demo() if options["demo"] else []

        def announce(address: str) -> None:
            self.stdout.write("\n".join([f"Goldread is at {address}", *accounts]))
            self.stdout.flush()
            if not projects.anyone_may_create():
                self.say("There is no admin yet. Make one with: goldread create_user NAME --role admin")

        server.serve(listener, processes=options["processes"], with_worker=not no_worker, announce=announce)

    def prepare_demo(self) -> list[str]:
        if demo.missing():
            self.say("Preparing the demo projects, which takes about half a minute")
            # Apart, so that the server does not keep the learning libraries in memory.
            with child("build_demo") as builder:
                if builder.wait():
                    raise Refusal("The demo could not be prepared. See the messages above.")
        return [f"  {role}: {name}  password: {password}" for role, name, password in demo.reset_accounts()]
