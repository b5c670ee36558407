from typing import Any

from django import template
from django.template import RequestContext

register = template.Library()

# Title, and the paths under /p/NAME/ that belong to it; the first is its own.
READER_TABS = [("Read", ["read/"]), ("My readings", ["readings/"])]
ADMIN_TABS = [
    ("Reports", ["reports/", "import/"]),
    ("Scheme", ["scheme/"]),
    ("Rounds", ["rounds/", "labellers/"]),
    ("Evaluation", ["evaluation/"]),
    ("Prevalence", ["prevalence/"]),
    ("Agreement", ["agreement/"]),
    ("Inbox", ["inbox/"]),
    ("Export", ["export/", "releases/"]),
    ("Team", ["team/", "settings/"]),
    ("Privacy", ["privacy/"]),
]


@register.inclusion_tag("parts/navigation.html", takes_context=True)
def project_navigation(context: RequestContext) -> dict[str, Any]:
    request = context["request"]
    root, member = request.project.get_absolute_url(), request.member
    here = request.path.removeprefix(root)
    tabs = READER_TABS if member.is_reader or member.is_adjudicator else []
    links = [
        (title, root + paths[0], here.startswith(tuple(paths)))
        for title, paths in tabs + (ADMIN_TABS if member.is_admin else [])
    ]
    return {"links": [("Overview", root, not here), *links]}
