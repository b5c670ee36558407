"""A project's menus, in the order of a study."""

from typing import Any, NamedTuple

from django import template
from django.template import RequestContext

from annotator.models import Membership

register = template.Library()


class Page(NamedTuple):
    title: str
    # The paths under /p/NAME/ that belong to it; the first is its own. The longest that fits is current.
    paths: list[str]
    about: str = ""
    for_readers: bool = False


OVERVIEW = Page("Overview", [""])
# Whoever only reads has too few pages for menus.
READER_TABS = [Page("Read", ["read/"]), Page("My readings", ["readings/"])]
MENUS = {
    "Set up": [
        Page("Scheme", ["scheme/"], "Your questions and their terms"),
        Page("Import", ["import/", "reports/imports/"], "Reports, and labels made earlier"),
        Page("Team", ["team/"], "Who reads, and who decides"),
        Page("Reading settings", ["settings/"], "Double reading, automatic rounds"),
        Page("Privacy", ["privacy/"], "The audit log; withdrawing a patient"),
    ],
    "Read": [
        Page("Next report", ["read/"], "What waits for you in the queue", for_readers=True),
        Page("My readings", ["readings/"], "Look back, and correct", for_readers=True),
        Page("Agreement", ["agreement/"], "Where readers differ; the pilot"),
        Page("Inbox", ["inbox/"], "Readers' notes and proposed terms"),
    ],
    "Improve": [
        Page("Rounds", ["rounds/"], "Train, label all, queue the doubtful"),
        Page("Labellers", ["labellers/"], "Other programs; a language model"),
        Page("Evaluation", ["evaluation/"], "How good the labels are"),
        Page("Monitor", ["monitor/"], "Whether new reports are drifting"),
    ],
    "Results": [
        Page("Prevalence", ["prevalence/"], "How common it is"),
        Page("Reports", ["reports/"], "Search; patients; follow-ups"),
        Page("Cohorts", ["cohorts/"], "Saved searches, by patient"),
        Page("Export", ["export/"], "Labels and gold as files"),
        Page("Releases", ["releases/"], "The gold, frozen for a paper"),
        Page("Methods draft", ["methods/"], "A paper's methods and results"),
    ],
}


@register.inclusion_tag("parts/navigation.html", takes_context=True)
def project_navigation(context: RequestContext) -> dict[str, Any]:
    request = context["request"]
    root = request.project.get_absolute_url()
    tabs, menus = _offered(request.member)
    here = request.path.removeprefix(root)
    pages = tabs + [page for menu in menus.values() for page in menu]
    fitting = {path: page for page in pages for path in page.paths if path and here.startswith(path)}
    current = fitting[max(fitting, key=len)] if fitting else None
    return {"root": root, "tabs": [OVERVIEW, *tabs], "menus": menus, "current": current if here else OVERVIEW}


def _offered(member: Membership) -> tuple[list[Page], dict[str, list[Page]]]:
    if not member.is_admin:
        return READER_TABS, {}
    reads = member.is_reader or member.is_adjudicator
    return [], {title: [it for it in pages if reads or not it.for_readers] for title, pages in MENUS.items()}
