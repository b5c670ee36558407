"""The audit log in a study lead's words. The table and its CSV keep the names of routes and commands."""

import re
from dataclasses import dataclass
from typing import Any

from annotator.models import AuditEvent

IDS_SHOWN = 3

# Where several routes are one thing to a user, they share a title.
_TITLES = {
    "Password": "login password changepassword",
    "Single sign-on": "oidc oidc-callback oidc-connect link_account",
    "Sign out": "logout",
    "API token": "tokens",
    "API token revoked": "token-revoke revoke_tokens",
    "New project": "new-project create_project",
    "Overview": "project api:get_project",
    "Search of the reports": "reports",
    "Action on found reports": "reports-act",
    "Report page": "report",
    "Action on a report": "report-act",
    "Past imports": "batches",
    "Import taken back": "batch-take-back",
    "Import": "import import-preview import_reports api:import_reports",
    "Upload discarded": "import-discard",
    "Labelling of new reports": "api:label_reports",
    "Round": "rounds round run_round api:launch_round api:list_rounds",
    "Round cancelled": "cancel_round",
    "Earlier model chosen": "round-pin",
    "Training resumed": "round-unpin",
    "Job": "job api:get_job",
    "Job cancelled": "job-cancel api:cancel_job",
    "Job run again": "job-retry",
    "Download": "job-download api:download_file",
    "Export": "export api:export",
    "Release": "releases release",
    "Gold file of a release": "release-gold",
    "Data sheet of a release": "release-sheet",
    "File of a release deleted": "release-delete",
    "Team": "team create_user",
    "Roles": "team-roles",
    "Reading page": "read read-back read-skipped read-item read-implied read-codes api:take_next",
    "Reading saved": "read-save api:save_reading",
    "Report skipped": "read-skip api:skip_item",
    "Note": "read-note note-close note-reopen",
    "My readings": "readings",
    "Audit log": "audit-log audit_log",
    "Patient withdrawn": "withdraw",
    "Evaluation": "evaluate",
}
_TITLE_OF = {action: title for title, actions in _TITLES.items() for action in actions.split()}
_NAMES = {"username": "account", "filename": "file", "what": "content", "deidentify": "de-identified"}
_SETTING = re.compile(r"""(\w+)\*?=(?:"([^"]*)"|(?:utf-8'')?(\S+))""")


@dataclass(frozen=True)
class Row:
    event: AuditEvent
    action: str
    detail: str
    reports: list[str]
    more_reports: int


def row(event: Any) -> Row:
    """`event` comes from `audit.newest_first`."""
    action = (
        _TITLE_OF.get(event.action) or re.sub(r"[-_]", " ", event.action.removeprefix("api:")).capitalize()
    )
    if event.action.startswith("api:"):
        action += ", by API"
    ids = event.first_reports.split("\n")[1:-1][:IDS_SHOWN]
    return Row(event, action, _worded(event.detail), ids, max(event.line_breaks - 1 - len(ids), 0))


def _worded(detail: str) -> str:
    def word(setting: re.Match[str]) -> str:
        name, value = _NAMES.get(setting[1], setting[1]), setting[2] or setting[3]
        # The number of a row in the database tells a reader nothing.
        if name.endswith("_id"):
            return ""
        return f"{name}, " if value in ("on", "true", "True") else f"{name}: {value}, "

    return " ".join(_SETTING.sub(word, detail).split()).strip(",")
