"""Asks about many reports, several at a time. No failure of the server's stops the caller."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from mlcore.llm.prompt import Prompt
from mlcore.llm.replies import Reply, read_reply
from mlcore.llm.server import Failed, Failure, Server
from mlcore.progress import Progress, silent
from mlcore.records import Record

# After this many in a row the server counts as down, and the other reports are spared its time-outs.
MOST_FAILURES = 8
_SECONDS_BETWEEN_REPORTS = 1
_REMEDIES = {
    Failure.UNREACHABLE: "Check that the server runs at GOLDREAD_LLM_URL.",
    Failure.REDIRECTED: "Put the server's own address in GOLDREAD_LLM_URL.",
    Failure.UNAUTHORISED: "Check GOLDREAD_LLM_KEY.",
    Failure.NOT_FOUND: "Check GOLDREAD_LLM_MODEL, and that GOLDREAD_LLM_URL ends in /v1.",
    Failure.TIMED_OUT: "Raise GOLDREAD_LLM_TIMEOUT_SECONDS, or lower GOLDREAD_LLM_PARALLEL.",
    Failure.BUSY: "Lower GOLDREAD_LLM_PARALLEL.",
    Failure.CUT_OFF: "Replies are cut off where a model thinks aloud, repeats itself or runs out of context.",
    Failure.TOO_LONG: "Give the model a longer context on its server.",
}


class Request(NamedTuple):
    """One report, and what to ask about it."""

    record: Record
    prompt: Prompt


@dataclass
class Asked:
    """What came of the requests. As text, it is for the outcome of a round or a command."""

    server: Server
    answered: int = 0
    failures: Counter[Failure] = field(default_factory=Counter)
    # Single labels, in reports that were answered.
    unfounded: int = 0

    @property
    def reports(self) -> int:
        return self.answered + self.failures.total()

    def __str__(self) -> str:
        said = [
            f"The language model {self.server.model} at {self.server.host} answered {self.answered:,} of "
            f"{self.reports:,} reports."
        ]
        if self.failures:
            causes = "; ".join(f"{cause}: {count:,}" for cause, count in self.failures.most_common())
            said += [f"It abstains on {self.failures.total():,} ({causes})."]
        if self.unfounded:
            said += [f"Abstentions on single labels, for a wrong quotation or answer: {self.unfounded:,}."]
        return " ".join(said + [remedy for cause, remedy in _REMEDIES.items() if cause in self.failures])


def explained(failure: Failure) -> str:
    return f"{failure}. {_REMEDIES.get(failure, 'Try again, or use other words.')}"


def ask_all(
    server: Server,
    requests: Iterable[Request],
    count: int,
    keep: Callable[[Request, Reply], object],
    progress: Progress = silent,
) -> Asked:
    """Hands each reply to `keep` as it arrives, on the caller's thread. There are `count` requests.

    `progress` is called every second, and may raise to cancel.
    """
    # Here, since the client's library takes a second to load.
    from mlcore.llm.client import Client

    asked, waiting, clock = Asked(server), iter(requests), _Clock(server, count, progress)
    arrived: SimpleQueue[tuple[Request, Reply | Exception]] = SimpleQueue()
    under_way = failing = 0

    def ask(request: Request) -> None:
        record, prompt = request
        try:
            given = client.complete(prompt.messages(record), prompt.schema, prompt.most_tokens(record))
            arrived.put((request, read_reply(prompt.scheme, prompt.labels, record.text, given)))
        except Failed as failed:
            arrived.put((request, Reply(failure=failed.failure)))
        except Exception as error:
            arrived.put((request, error))

    with closing(Client(server)) as client:
        while True:
            clock.tell(asked.reports)
            for request in islice(waiting, server.parallel - under_way if failing < MOST_FAILURES else 0):
                # Not an executor's thread, for which a cancelled process would wait.
                Thread(target=ask, args=[request], daemon=True).start()
                under_way += 1
            if not under_way:
                break
            with suppress(Empty):
                request, reply = arrived.get(timeout=_SECONDS_BETWEEN_REPORTS)
                if isinstance(reply, Exception):
                    raise reply
                keep(request, reply)
                under_way -= 1
                failing = failing + 1 if reply.failure and not reply.failure.is_lasting else 0
                asked.failures.update([reply.failure] if reply.failure else [])
                asked.answered += reply.failure is None
                asked.unfounded += len(reply.unfounded)
    if failing >= MOST_FAILURES and count > asked.reports:
        asked.failures[Failure.GIVEN_UP] = count - asked.reports
    return asked


class _Clock:
    def __init__(self, server: Server, count: int, progress: Progress) -> None:
        self._doing, self._count, self._progress = f"Asking {server.model} at {server.host}", count, progress
        self._start, self._told = time.monotonic(), -math.inf

    def tell(self, done: int) -> None:
        if (now := time.monotonic()) - self._told >= _SECONDS_BETWEEN_REPORTS:
            self._told = now
            left = f", {_duration((now - self._start) / done * (self._count - done))} left" if done else ""
            self._progress(
                f"{self._doing}: {done:,} of {self._count:,} reports{left}", done / max(self._count, 1)
            )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return "under a minute" if seconds < 60 else "about a minute"
    return f"about {seconds / 60:.0f} minutes" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"
