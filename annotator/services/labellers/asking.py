"""Sends reports to the language model, and stores each answer as it arrives, so that none is lost."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from django.db import transaction

from annotator.models import AnswerSet, Job, LabellerAnswer
from annotator.models.reports import text_hash
from annotator.selectors import language_model
from annotator.selectors.language_model import Unasked
from annotator.services.background import jobs
from annotator.services.labellers import naming
from annotator.services.privacy import audit
from annotator.storage.bulk import chunks
from mlcore.errors import Refusal
from mlcore.llm import Asked, Prompt, Reply, Request, Server, ask_all
from mlcore.progress import Progress

# In a job's parameters: the host that its author was shown.
HOST = "llm_host"
# The audit log names this many reports at a time, before any of them leaves.
_LOGGED_TOGETHER = 20


def consent() -> dict[str, Any]:
    """For the parameters of a job that will send text."""
    return {HOST: language_model.server().host}


def server_for(job: Job) -> Server:
    server = language_model.server()
    if server.host != job.params[HOST]:
        raise Refusal(
            f"It was launched for the language model at {job.params[HOST]}, but its worker is set to "
            f"{server.host}. Nothing was sent. "
            "Give every process the same GOLDREAD_LLM_URL, and launch it anew."
        )
    return server


def ask_for_round(job: Job, most: int, progress: Progress) -> Asked:
    server = server_for(job)
    unasked = Unasked(job.project, server.model)
    if job.retried:
        # The admin's limit holds for both tries together.
        sets = job.project.answer_sets.filter(model=server.model, created_at__gte=job.created_at)
        most = max(most - LabellerAnswer.objects.filter(answer_set__in=sets).count(), 0)
    # Another order each time, so that a few reports on which the server hangs cannot stop every round.
    report_ids = language_model.to_ask(job.project, unasked, most, seed=job.project.jobs.count())
    return _Asking(job, server, unasked).about(report_ids, progress)


def ask_about(job: Job, report_ids: Sequence[int], progress: Progress) -> Asked:
    """Those that it has answered already are not sent."""
    server = server_for(job)
    unasked = Unasked(job.project, server.model)
    texts = job.project.reports.filter(pk__in=report_ids).values_list("pk", "text_hash")
    return _Asking(job, server, unasked).about([pk for pk, it in texts if unasked.of(it)], progress)


class _Asking:
    def __init__(self, job: Job, server: Server, unasked: Unasked) -> None:
        self._job, self._project, self._server, self._unasked = job, job.project, server, unasked
        self._version, examples = unasked.version, language_model.examples(job.project)
        self._prompt = cache(lambda keys: Prompt(self._version.scheme, examples, keys))
        self._sets: dict[Prompt, AnswerSet] = {}
        self._report_ids: dict[str, int] = {}

    def about(self, report_ids: Sequence[int], progress: Progress) -> Asked:
        def tell(step: str, share: float) -> None:
            jobs.check_running(self._job)
            progress(step, share)

        return ask_all(self._server, self._requests(report_ids), len(report_ids), self._keep, tell)

    def _requests(self, report_ids: Sequence[int]) -> Iterator[Request]:
        for some in chunks(report_ids, _LOGGED_TOGETHER):
            # Looked up late: asking can take hours, and a report may be excluded meanwhile.
            reports = self._project.reports.included().in_bulk(some)
            self._report_ids |= {it.external_id: pk for pk, it in reports.items()}
            requests = [
                Request(it.as_record(), self._prompt(self._unasked.of(it.text_hash)))
                for pk in some
                if (it := reports.get(pk))
            ]
            shown = [it.record.id for record, prompt in requests for it in prompt.examples_for(record)]
            audit.record_sending(self._job, self._server, [*(it.record.id for it in requests), *shown])
            yield from requests

    def _keep(self, request: Request, reply: Reply) -> None:
        if reply.failure and not reply.failure.is_lasting:
            return
        with transaction.atomic():
            self._project.lock()
            # Once it is cancelled, its patient may be withdrawn or its labeller removed.
            jobs.check_running(self._job)
            LabellerAnswer.objects.create(
                answer_set=self._set_for(request.prompt),
                report_id=self._report_ids[request.record.id],
                text_hash=text_hash(request.record.text),
                annotation=reply.annotation,
                evidence=reply.evidence,
                failure=reply.failure or "",
            )

    def _set_for(self, prompt: Prompt) -> AnswerSet:
        if prompt not in self._sets:
            self._sets[prompt] = self._project.answer_sets.create(
                labeller=naming.for_model(self._project, self._server.model),
                version=self._version,
                questions={it.key: self._unasked.questions[it.key] for it in prompt.labels},
                model=self._server.model,
                host=self._server.host,
            )
        return self._sets[prompt]
