"""What Goldread's commands share. Each that changes something or takes data out enters the audit log."""

import os
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.models import AuditEvent
from annotator.services.archive import staging
from annotator.services.learning import chances
from annotator.services.privacy import audit
from annotator.services.reading import gold
from annotator.storage import disk, stamps, storable, write_lock
from mlcore.errors import Refusal
from mlcore.formats import write_jsonl

# They serve a home that has gone read-only, which is when its data must get out.
_ONLY_READING = {"backup", "export", "audit_log"}
Log = Callable[[Iterable[str]], None]
_EXPORTS = {"methods", "export", "release", "backup", "audit_log"}
# Cut short, these have still let data out or launched a round.
# `export` and `release` log themselves, as soon as they know which reports will leave.
_LOGGED_FIRST = {"backup", "audit_log", "run_round"}
# The work of a job is logged where it was asked for.
_UNLOGGED = {"cohort", "monitor", "prevalence", "serve", "worker", "perform_job", "status"}
# With one of these, such a command does more than look.
_DOING = ("queue", "criteria", "rename", "delete", "sample", "output")
_ABOUT_AN_ACCOUNT = {"create_user", "revoke_tokens", "link_account"}
# Never a file's name or a patient's id.
_OPTIONS = (
    "username",
    "role",
    "token",
    "remove",
    "what",
    "format",
    "release",
    "gold",
    "suggestions",
    "llm",
    "deidentify",
    "learner",
)


class GoldreadCommand(BaseCommand):
    """Results go to standard output and messages to standard error. A refusal has no traceback."""

    uses_database = True
    # Logs the command now, with the reports that are about to leave.
    log_reports: Log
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
        command = self.__module__.rpartition(".")[2]
        try:
            storable.check(options)
            with disk.refusing_when_full(), _temporary_files_at_home(), write_lock.giving_way():
                if not self.uses_database:
                    return super().execute(*args, **options)
                _open_database(command)
                with _audited(command, options, self.say) as self.log_reports:
                    return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        except OperationalError as error:
            if write_lock.is_busy(error):
                raise CommandError(write_lock.BUSY) from None
            cause = str(error).strip().splitlines()[0]
            raise CommandError(f"The database failed: {cause}. Check DATABASE_URL and the disk.") from None
        except BrokenPipeError as error:
            disk.end_streams(error)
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
        with disk.replacing(path.resolve()) as out:
            return write(out)


@contextmanager
def _temporary_files_at_home() -> Iterator[None]:
    """Libraries spool uploads and workbooks to the system's folder, which nobody was told to encrypt."""
    before = tempfile.tempdir
    disk.clear_scratch()
    # On a full disk, a backup must still get out.
    with suppress(OSError):
        tempfile.tempdir = str(disk.scratch())
    try:
        yield
    finally:
        tempfile.tempdir = before


def _open_database(command: str) -> None:
    if not (settings.HOME_IS_READ_ONLY or settings.DATABASE_IS_READ_ONLY):
        # Two commands may meet an empty home at the same moment.
        with FileLock(settings.HOME / "migrate.lock"):
            _migrate()
        # A server must not keep its readers waiting for this, and a worker does it on the side.
        if command not in ("serve", "worker") and staging.has_remains():
            staging.clear_remains()
    elif command not in _ONLY_READING:
        raise Refusal(
            f"Cannot write to {settings.HOME} or its database. Set GOLDREAD_HOME to a folder that you can "
            "write to. 'goldread backup' and 'goldread export' work as it is."
        )
    elif _is_outdated():
        if settings.DATABASE_IS_READ_ONLY:
            _copy_into_memory()
        _migrate()


def _is_outdated() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _migrate() -> None:
    if _is_outdated():
        call_command("migrate", verbosity=0, interactive=False)
    # An upgrade may have been cut short before it got to these.
    stamps.watch()
    gold.rebuild_stale()
    # And so may an enlargement of the evaluation set.
    chances.store_noted()


def _copy_into_memory() -> None:
    """An earlier Goldread's tables must be brought up to date before they can be read."""
    stored = sqlite3.connect(connection.settings_dict["NAME"], uri=True)
    connection.close()
    connection.settings_dict["NAME"] = ":memory:"
    connection.connect()
    stored.backup(connection.connection)
    stored.close()


@contextmanager
def _audited(command: str, options: Mapping[str, Any], say: Callable[[str], object]) -> Iterator[Log]:
    if command in _ABOUT_AN_ACCOUNT:
        options = {**options, "username": options.get("name"), "name": options.get("project")}
    given = {name: options[name] for name in _OPTIONS if options.get(name)}
    detail = " ".join(f"{name}={','.join(it) if isinstance(it, list) else it}" for name, it in given.items())
    is_export = command in _EXPORTS or (command == "cohort" and options["output"])
    kind = AuditEvent.Kind.EXPORT if is_export else AuditEvent.Kind.CHANGE
    is_due = command not in _UNLOGGED or any(map(options.get, _DOING))

    def log(reports: Iterable[str] = ()) -> None:
        nonlocal is_due
        if not is_due:
            return
        is_due = False
        if settings.DATABASE_IS_READ_ONLY:
            say("The database is read-only, so this is not in the audit log. Note it elsewhere.")
        else:
            audit.record_command(kind, command, options.get("name") or "", detail, reports)

    if command in _LOGGED_FIRST:
        log()
    yield log
    log()


def table(rows: Sequence[Sequence[object]]) -> str:
    """Aligned columns for a terminal. The first row is the heading."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
