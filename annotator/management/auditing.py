"""Puts each command that changes something or takes data out into the audit log."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from annotator.models import AuditEvent
from annotator.services.privacy import audit

Log = Callable[[Iterable[str]], None]

_EXPORTS = {"export", "release", "backup", "audit_log"}
# Cut short, these have still let data out or launched a round.
# `export` and `release` log themselves, as soon as they know which reports will leave.
_LOGGED_FIRST = {"backup", "audit_log", "run_round"}
# The work of a job is logged where it was asked for.
_UNLOGGED = {"serve", "worker", "perform_job", "status"}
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
    "deidentify",
    "learner",
)


@contextmanager
def audited(command: str, options: Mapping[str, Any], say: Callable[[str], object]) -> Iterator[Log]:
    if command in _ABOUT_AN_ACCOUNT:
        options = {**options, "username": options.get("name"), "name": options.get("project")}
    given = {name: options[name] for name in _OPTIONS if options.get(name)}
    detail = " ".join(f"{name}={','.join(it) if isinstance(it, list) else it}" for name, it in given.items())
    kind = AuditEvent.Kind.EXPORT if command in _EXPORTS else AuditEvent.Kind.CHANGE
    is_due = command not in _UNLOGGED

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
