"""What Goldread's commands share."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.management.auditing import audited
from annotator.services import disk
from mlcore.errors import Refusal
from mlcore.formats import write_jsonl


class GoldreadCommand(BaseCommand):
    """Results go to standard output and messages to standard error. A refusal has no traceback."""

    uses_database = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # An abbreviation that works today would stop working when an option is added.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with disk.refusing_when_full():
                if not self.uses_database:
                    return super().execute(*args, **options)
                _migrate()
                with audited(self.__module__.rpartition(".")[2], options):
                    return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        except OperationalError as error:
            cause = str(error).strip().splitlines()[0]
            raise CommandError(f"The database failed: {cause}. Check DATABASE_URL and the disk.") from None
        except BrokenPipeError:
            # The reader, `head` for one, has had enough. Python would complain again on flushing.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except OSError as error:
            place = error.filename or "a file"
            raise CommandError(
                f"Cannot use {place}: {error.strerror}. Check the path and the disk."
            ) from None

    def say(self, message: object) -> None:
        self.stderr.write(str(message), style_func=str)

    def write_objects(self, objects: Iterable[dict[str, Any]], path: Path | None = None) -> int:
        return self.write_out(lambda out: write_jsonl(objects, out), path)

    def write_out(self, write: Callable[[BinaryIO], int], path: Path | None) -> int:
        """Write to standard output, or to a file that appears only once it is whole."""
        if path is None or str(path) == "-":
            count = write(sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return count
        if path.exists() and not path.is_file():
            with path.open("wb") as device:
                return write(device)
        path = path.resolve()
        if not path.parent.is_dir():
            raise Refusal(f"There is no folder {path.parent}. Make it, or name another place.")
        partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as out:
                if path.exists():
                    shutil.copymode(path, partial)
                count = write(out)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return count


def _migrate() -> None:
    # Two commands may meet an empty home at the same moment.
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
