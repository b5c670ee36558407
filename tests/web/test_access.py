"""Walks every route of a project as each kind of visitor."""

import re
import uuid

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.support.lab import Lab

SAMPLES = {"int": "1", "uuid": str(uuid.UUID(int=1))}
READERS_MAY_OPEN = re.compile(r"|read/.*|readings/")


def project_paths():
    areas = [entry for entry in get_resolver().url_patterns if isinstance(entry, URLResolver)]
    routes = [str(route.pattern) for area in areas for route in area.url_patterns]
    return [re.sub(r"<(\w+):\w+>", lambda kind: SAMPLES.get(kind[1], "effusion"), route) for route in routes]


def statuses(client, lab, path):
    """405 says only that the route takes the other method."""
    return {client.get(lab.url(path)).status_code, client.post(lab.url(path)).status_code} - {405}


def test_anonymous_visitors_are_sent_to_sign_in(lab):
    assert len(project_paths()) > 30
    assert {path: statuses(Client(), lab, path) for path in project_paths()} == {
        path: {302} for path in project_paths()
    }
    assert Client().get(lab.url()).url == "/accounts/login/?next=/p/chest/"


def test_a_project_does_not_exist_for_an_outsider_even_an_admin_elsewhere(lab):
    client = lab.client(Lab("other").enrol("otto", "admin", "reader"))

    assert {path for path in project_paths() if statuses(client, lab, path) != {404}} == set()
    assert "chest" not in client.get("/").text


@pytest.mark.parametrize("who", ["rosa", "judy"])
def test_readers_and_adjudicators_are_kept_from_every_admin_page(lab, who):
    client = lab.client(getattr(lab, who))
    paths = [path for path in project_paths() if not READERS_MAY_OPEN.fullmatch(path)]

    assert {path for path in paths if statuses(client, lab, path) != {403}} == set()
    assert client.get("/new/").status_code == 403


def test_an_item_of_another_project_cannot_be_reached_through_ones_own(lab):
    other = Lab("other")
    other.queue(1)

    response = lab.client(lab.rosa).get(lab.url(f"read/{other.project.items.get().pk}/"))

    assert response.status_code == 404


def test_pages_with_reports_are_not_cached(lab):
    assert "no-store" in lab.client(lab.rosa).get(lab.url("read/")).headers["Cache-Control"]
