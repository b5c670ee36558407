"""The manual, served from docs/ because a hospital's network may reach nothing else.

Addresses are the files' own paths, so the same links work here and in the repository. No sign-in is asked
for: the manual holds no patient data, and the sign-in page needs help too.
"""

import re
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

CONTENTS = "index.md"

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
# A wide table or line of code scrolls by itself, and the keyboard must be able to reach it.
_SCROLLING = {
    "<table>": '<div class="scroll" tabindex="0"><table>',
    "</table>": "</table></div>",
    "<pre>": '<pre tabindex="0">',
}


@require_safe
def show(request: HttpRequest, file: str = CONTENTS) -> HttpResponseBase:
    """A page of the manual, or one of its pictures or sample files."""
    files = {path.relative_to(settings.MANUAL).as_posix(): path for path in settings.MANUAL.rglob("*.*")}
    if file not in files:
        raise Http404
    if not file.endswith(".md"):
        return FileResponse(files[file].open("rb"))
    title, body = _rendered(files[file])
    context = {"file": file, "title": title, "body": body, "contents": _contents(files[CONTENTS])}
    return render(request, "help.html", context)


def _rendered(page: Path) -> tuple[str, str]:
    """Its title, and its HTML with the anchors that GitHub gives to headings."""
    tokens = _MARKDOWN.parse(page.read_text("utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return tokens[1].content.replace("`", ""), _scrolling(html)


def as_html(markdown: str) -> str:
    """Any HTML in it stays text."""
    return _scrolling(_MARKDOWN.render(markdown))


def _scrolling(html: str) -> str:
    for plain, scrolling in _SCROLLING.items():
        html = html.replace(plain, scrolling)
    return html


def _contents(page: Path) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each heading of the contents page, with the title and the file of each page that it lists."""
    parts = [part.split("\n", 1) for part in page.read_text("utf-8").split("\n## ")[1:]]
    return [(heading, re.findall(r"^- \[(.+?)\]\((.+?)\)", text, re.MULTILINE)) for heading, text in parts]
