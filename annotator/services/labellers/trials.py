"""Small jobs for the language model: its prompt on ten reports, a draft of labels, and terms."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from annotator.models import Job, Project
from annotator.selectors import language_model
from annotator.services.background import jobs
from annotator.services.labellers import asking
from annotator.services.privacy import audit
from mlcore.errors import Refusal
from mlcore.llm import Server, draft_labels, propose_terms
from mlcore.scheme import Label

TRIAL, DRAFT, TERMS = "trial", "draft", "terms"


def launch(project: Project, author: User, task: str, **about: str) -> Job:
    if task == TRIAL and not project.reports_apart_from_evaluation().exists():
        raise Refusal("The project has no report outside the evaluation set. Import some first.")
    return jobs.launch(project, Job.Kind.LANGUAGE_MODEL, {"task": task, **about, **asking.consent()}, author)


def perform(job: Job) -> None:
    message, result = _TASKS[job.params["task"]](job)
    jobs.finish(job, message, url=reverse("llm-result", args=[job.project.name, job.pk]), **result)


def _trial(job: Job) -> tuple[str, dict[str, Any]]:
    report_ids = language_model.to_try(job.project)
    asked = asking.ask_about(job, report_ids, partial(jobs.report_progress, job))
    said = [str(asked)] if asked.reports else []
    if known := len(report_ids) - asked.reports:
        said.append(f"Answered before, and not sent again: {known}.")
    return " ".join(said), {"reports": report_ids, "model": asked.server.model}


def _draft(job: Job) -> tuple[str, dict[str, Any]]:
    labels = draft_labels(_server(job), job.project.scheme, job.params["question"])
    # Options become pairs, since PostgreSQL does not keep the order of an object's keys.
    fields = [
        it.model_dump(mode="json", by_alias=True) | {"options": list(it.options.items())} for it in labels
    ]
    return f"Labels drafted: {len(labels)}. Nothing has been saved.", {"labels": fields}


def drafted_labels(job: Job) -> list[Label]:
    return [Label.model_validate(it | {"options": dict(it["options"])}) for it in job.result["labels"]]


def _terms(job: Job) -> tuple[str, dict[str, Any]]:
    scheme, key = job.project.scheme, job.params["key"]
    if key not in scheme.by_key:
        raise Refusal("The scheme no longer has that label. Choose another.")
    terms = propose_terms(_server(job), scheme, key)
    return f"Terms proposed: {len(terms)}. Nothing has been saved.", {"terms": terms}


def _server(job: Job) -> Server:
    server = asking.server_for(job)
    jobs.report_progress(job, f"Asking {server.model} at {server.host}", 0.1)
    audit.record_sending(job, server, [])
    return server


_TASKS: dict[str, Callable[[Job], tuple[str, dict[str, Any]]]] = {TRIAL: _trial, DRAFT: _draft, TERMS: _terms}
