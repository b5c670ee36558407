import errno
import os
import signal
import sys
from typing import Any

from django.core.management import CommandParser
from django.db import DatabaseError

from annotator.management.base import GoldreadCommand
from annotator.models import Job
from annotator.runtime.processes import stop_with_parent
from annotator.services import disk
from annotator.services.background import performing


class Command(GoldreadCommand):
    help = "Internal: the process in which a worker does one job."
    # The worker has migrated already.
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job_id")
        parser.add_argument("--shares", action="store_true", help="only help the worker that runs it")

    def handle(self, *, job_id: str, shares: bool, **_: Any) -> None:
        # A job is stopped at once, also deep in a library. Its worker tidies up.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        stop_with_parent()
        # Readers come first.
        os.nice(10)
        try:
            (performing.help_with if shares else performing.perform)(Job.objects.get(pk=job_id))
        except DatabaseError as error:
            # There was no room even for the reason. The worker records it once there is.
            if disk.is_full(error):
                sys.exit(errno.ENOSPC)
            raise
