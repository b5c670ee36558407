"""Puts each command that changes something or takes data out into the audit log."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from annotator.models import AuditEvent
from annotator.services.privacy import audit

_EXPORTS = {"export", "release", "backup", "audit_log"}
# Cut short, an export has still let data out, and a round has still been launched.
_LOGGED_FIRST = _EXPORTS | {"run_round"}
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
def audited(command: str, options: Mapping[str, Any]) -> Iterator[None]:
    if command in _ABOUT_AN_ACCOUNT:
        options = {**options, "username": options.get("name"), "name": options.get("project")}
    given = {name: options[name] for name in _OPTIONS if options.get(name)}
    detail = " ".join(f"{name}={','.join(it) if isinstance(it, list) else it}" for name, it in given.items())
    project = options.get("name") or ""
    kind = AuditEvent.Kind.EXPORT if command in _EXPORTS else AuditEvent.Kind.CHANGE
    if command in _LOGGED_FIRST:
        audit.record_command(kind, command, project, detail)
    yield
    if command not in _LOGGED_FIRST | _UNLOGGED:
        audit.record_command(kind, command, project, detail)
