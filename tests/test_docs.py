import re
from urllib.parse import urljoin, urlsplit

import pytest
from django.conf import settings

from mlcore.scheme import parse_scheme
from tests.support import reference

MANUAL = settings.MANUAL
ROOT = MANUAL.parent
PAGES = [ROOT / "README.md", *sorted(MANUAL.glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def pages_with(pattern):
    found = [page for page in PAGES if pattern.search(page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture
def leads_somewhere(client):
    """Whether the app serves this link from its contents page, and has the heading that it names."""

    def check(link):
        address = urlsplit(urljoin("/help/", link))
        response = client.get(address.path)
        body = response.getvalue()
        return response.status_code == 200 and (
            not address.fragment or f'id="{address.fragment}"'.encode() in body
        )

    return check


def links_in(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8"))
    return [page.name + link if link.startswith("#") else link for link in links]


@pages_with(EXAMPLE)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    exec("\n".join(EXAMPLE.findall(page.read_text("utf-8"))), {})


@pages_with(reference.GENERATED)
def test_the_reference_says_what_the_code_does(page, request):
    current = reference.filled_in(page.read_text("utf-8"))
    if request.config.getoption("--remake"):
        page.write_text(current, "utf-8")

    assert page.read_text("utf-8") == current, "Run 'make manual'."


def test_the_example_scheme_loads():
    page = (MANUAL / "scheme-file.md").read_text("utf-8")
    scheme = parse_scheme(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1].encode(), "example.yaml")

    assert {label.kind for label in scheme.labels} == {"finding", "flag", "choice", "number"}
    assert scheme.spans


def test_the_settings_that_goldread_reads_are_those_in_the_manual():
    def named_in(files):
        return {name for file in files for name in re.findall(r"GOLDREAD_[A-Z_]+", file.read_text("utf-8"))}

    modules = [ROOT / "annotator" / name for name in ("settings.py", "environment.py")]

    assert named_in([*modules, ROOT / "docker/compose.yaml"]) == named_in([MANUAL / "running.md"])


@pytest.mark.django_db
def test_every_link_in_the_manual_leads_somewhere(leads_somewhere):
    links = {link for page in PAGES[1:] for link in links_in(page)}
    links |= {link.removeprefix("docs/") for link in links_in(ROOT / "README.md")}

    assert [link for link in sorted(links) if not leads_somewhere(link)] == []
    files = {path.relative_to(MANUAL).as_posix() for path in MANUAL.rglob("*.*")}
    assert files - {link.partition("#")[0] for link in links} == set()


def test_the_contents_list_every_page():
    assert {page.name for page in PAGES[1:]} == {"index.md", *links_in(MANUAL / "index.md")}


@pytest.mark.django_db
def test_every_page_of_the_app_links_to_its_help(leads_somewhere):
    folder = ROOT / "templates"
    texts = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.html")}
    parents = {name: it[1] for name, text in texts.items() if (it := re.match(r'{% extends "(.+?)"', text))}

    def help_of(name):
        own = re.search(r"{% block help %}(.*?){% endblock %}", texts[name])
        return own[1] if own else help_of(parents[name])

    links = {name: help_of(name) for name in parents.keys() - parents.values()}

    assert [name for name, link in links.items() if not leads_somewhere(link)] == []
    # These lead to the contents.
    general = {"400.html", "403_csrf.html", "404.html", "help.html"}
    assert {name for name, link in links.items() if not link} == general


@pytest.mark.django_db
@pytest.mark.parametrize("file", ["nothing.md", "pictures", "../README.md", "%2e%2e/pyproject.toml"])
def test_help_serves_only_the_manuals_own_files(client, file):
    assert client.get(f"/help/{file}").status_code == 404
