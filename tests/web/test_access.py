"""Walks every route as each kind of visitor. A new route fails here until it is given its audience."""

import re
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotator.services import downloads
from annotator.services.project import tokens
from tests.support.lab import Lab

# Otto is the admin and a reader of another project.
ADMINS, READERS = {"ada"}, {"rosa", "judy"}
MEMBERS = ADMINS | READERS
SIGNED_IN = MEMBERS | {"otto"}
EVERYONE = SIGNED_IN | {"anonymous"}
AUDIENCES = [
    (
        EVERYONE,
        "health login logout oidc oidc-callback oidc-connect api:openapi-json api:openapi-view api:api-root",
    ),
    (EVERYONE, "help"),
    (SIGNED_IN, "home password tokens token-revoke api:list_projects"),
    (ADMINS | {"otto"}, "new-project"),
    (MEMBERS, "project read readings api:get_project api:get_overview"),
    (READERS, "read-back read-skipped read-item read-save read-implied read-codes read-skip read-note"),
    (READERS, "read-ahead read-give-back"),
    (READERS, "read-confirm read-value read-earlier api:take_next api:save_reading api:skip_item"),
    (ADMINS, "import import-preview import-discard export job job-cancel job-retry job-download"),
    (ADMINS, "rounds round round-pin round-unpin team team-roles team-password settings audit-log withdraw"),
    (ADMINS, "scheme scheme-assess scheme-versions scheme-download scheme-add scheme-label scheme-remove"),
    (ADMINS, "scheme-span-add scheme-span scheme-span-remove scheme-mark scheme-terminology scheme-options"),
    (ADMINS, "scheme-detail scheme-detail-add scheme-detail-remove"),
    (ADMINS, "scheme-relation scheme-relation-add scheme-relation-remove"),
    (ADMINS, "scheme-upload scheme-trial reports reports-act report report-act batches batch-take-back"),
    (
        ADMINS,
        "agreement agreement-readers disputes pilot inbox inbox-closed inbox-late note-close note-reopen",
    ),
    (
        ADMINS,
        "releases release-gold release-delete release-sheet "
        "model-card evaluation evaluation-entities evaluation-states",
    ),
    (ADMINS, "evaluation-curve evaluation-set evaluation-enlarge evaluation-folds evaluation-errors"),
    (ADMINS, "evaluation-findings evaluation-relations evaluation-sites evaluation-audit evaluation-terms"),
    (ADMINS, "evaluation-entity-errors"),
    (ADMINS, "patient follow-ups"),
    (ADMINS, "cohorts cohort cohort-new cohort-edit cohort-delete cohort-export cohort-sample"),
    (ADMINS, "api:count_matches api:list_cohorts api:create_cohort api:get_cohort api:change_cohort"),
    (ADMINS, "api:delete_cohort api:export_cohort api:send_sample"),
    (ADMINS, "methods methods-download api:get_methods"),
    (ADMINS, "prevalence prevalence-csv prevalence-svg prevalence-readings"),
    (ADMINS, "monitor monitor-label api:get_monitor api:label_new_reports"),
    (ADMINS, "api:get_prevalence api:queue_blind_readings"),
    (ADMINS, "labellers labeller-remove labeller-retry llm llm-result scheme-draft scheme-drafted"),
    (ADMINS, "api:list_rounds api:launch_round api:import_reports api:label_reports api:export"),
    (ADMINS, "api:get_standing api:get_scores"),
    (ADMINS, "api:get_job api:cancel_job api:download_file"),
]
AUDIENCE = {name: audience for audience, names in AUDIENCES for name in names.split()}


def routes(patterns=None, prefix="/", namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry.url_patterns, prefix + str(entry.pattern), inner)
        else:
            yield f"{namespace}{entry.name}", prefix + str(entry.pattern)


class Walker:
    def __init__(self, lab, who):
        lab.queue(2)
        outsider = Lab("other").enrol("otto", "admin", "reader")
        self.user = None if who == "anonymous" else (outsider if who == "otto" else getattr(lab, who)).user
        self.token = self.user and tokens.issue(self.user)
        self.values = {
            "name": lab.project.name,
            "item_id": lab.project.items.first().pk,
            "report_id": lab.project.reports.first().pk,
            "member_id": lab.ben.pk,
            "job_id": downloads.launch(lab.project, "gold", lab.ada.user).pk,
            "upload_id": uuid.uuid4(),
            "key": "effusion",
            "file": "tutorial.md",
        }

    def outcomes(self, route):
        """What GET and POST meet. 405 says only that the route takes the other."""
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda part: str(self.values.get(part[1], 999)), route)
        client = Client()
        if path.startswith("/api/"):
            client = Client(headers={"Authorization": f"Bearer {self.token}"} if self.token else {})
            # Bodies that parse, so that the answer is about access.
            files = {"files": SimpleUploadedFile("a.txt", b"Clear.")}
            body = (files,) if path.endswith(("imports", "labellings")) else ({}, "application/json")
        else:
            body = ()
            if self.user:
                client.force_login(self.user)
        answers = client.get(path), client.post(path, *body)
        to_sign_in = f"/accounts/login/?next={path}"
        met = {401 if answer.get("Location") == to_sign_in else answer.status_code for answer in answers}
        return met - {405}


def test_every_route_has_its_audience_and_every_audience_its_route():
    assert {name for name, _ in routes()} == set(AUDIENCE)


@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_a_route_opens_to_its_audience_alone(lab, who):
    walker, wrong = Walker(lab, who), {}
    # A project does not exist for an outsider.
    refusal = {"anonymous": 401, "otto": 404}.get(who, 403)

    for name, route in routes():
        met = walker.outcomes(route)
        if not (met and met.isdisjoint({401, 403}) if who in AUDIENCE[name] else met == {refusal}):
            wrong[route] = met

    assert wrong == {}


def test_an_outsider_sees_no_project_of_others(lab):
    client = lab.client(Lab("other").enrol("otto", "admin", "reader"))

    assert "chest" not in client.get("/").text


def test_an_item_of_another_project_cannot_be_reached_through_ones_own(lab):
    other = Lab("other")
    other.queue(1)

    response = lab.client(lab.rosa).get(lab.url(f"read/{other.project.items.get().pk}/"))

    assert response.status_code == 404


def test_pages_with_reports_are_not_cached(lab):
    assert "no-store" in lab.client(lab.rosa).get(lab.url("read/")).headers["Cache-Control"]
