import errno
import os
import signal
import sys
from typing import Any

from django.core.management import CommandParser
from django.db import DatabaseError

from annotator.jobs import performing
from annotator.management.base import GoldreadCommand
from annotator.models import Job
from annotator.runtime.processes import stop_with_parent
from annotator.storage import disk


class Command(GoldreadCommand):
    help = "Internal: the process in which a worker does one job."
    # The worker has migrated already.
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job_id")
        parser.add_argument("--shards", action="store_true", help="only help the worker that runs it")

    def handle(self, *, job_id: str, shards: bool, **_: Any) -> None:
        # A job is stopped at once, also deep in a library. Its worker tidies up.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        stop_with_parent()
        # Readers come first.
        os.nice(10)
        try:
            (performing.help_with if shards else performing.perform)(Job.objects.get(pk=job_id))
        except DatabaseError as error:
            # There was no room even for the reason. The worker records it once there is.
            if disk.is_full(error):
                sys.exit(errno.ENOSPC)
            raise
