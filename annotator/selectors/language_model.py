"""The language model that IT has set up, its prompt, and the reports that are worth its time."""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np
from django.conf import settings

from annotator.models import LabellerAnswer, Project, Round
from annotator.models.reports import ReportQuerySet
from annotator.selectors.round_sample import records_by_id
from annotator.storage.bulk import chunks
from mlcore.annotation import LabelEncoder
from mlcore.errors import Refusal
from mlcore.llm import Example, Server, choose_examples, fingerprints
from mlcore.records import TEST

TRIED = 10
# The examples are chosen among the oldest gold, so that they change little from round to round.
_CANDIDATES = 300
# That of a report which no round has scored: as if the model could not tell on one label.
_UNKNOWN_DOUBT = 0.5

# A report's primary key and the hash of its text.
Row = tuple[int, str]


def server() -> Server:
    if not settings.LLM_URL:
        raise Refusal(
            "No language model is set up. Set GOLDREAD_LLM_URL and GOLDREAD_LLM_MODEL where Goldread runs."
        )
    return Server(
        settings.LLM_URL, settings.LLM_MODEL, settings.LLM_KEY, settings.LLM_TIMEOUT, settings.LLM_PARALLEL
    )


def server_if_any() -> Server | None:
    with suppress(Refusal):
        return server()
    return None


def examples(project: Project) -> list[Example]:
    gold = project.reports_apart_from_evaluation().filter(gold__isnull=False).order_by("pk")
    return choose_examples(
        project.scheme, records_by_id(gold.values_list("pk", flat=True)[:_CANDIDATES]).values()
    )


class Unasked:
    """The labels that a model has not been asked about a text, as they are worded today."""

    def __init__(self, project: Project, model: str) -> None:
        self.version = project.version
        self.questions = now = fingerprints(self.version.scheme)
        sets = project.answer_sets.filter(model=model)
        asked = dict(sets.values_list("pk", "questions"))
        self._all, self._left = frozenset(now), dict[str, frozenset[str]]()
        settled = {pk: {key for key, it in then.items() if now.get(key) == it} for pk, then in asked.items()}
        for digest, pk in LabellerAnswer.objects.filter(answer_set__in=asked).values_list(
            "text_hash", "answer_set"
        ):
            self._left[digest] = self.of(digest) - settled[pk]

    def of(self, digest: str) -> frozenset[str]:
        return self._left.get(digest, self._all)


def to_ask(project: Project, unasked: Unasked, most: int, seed: int) -> list[int]:
    """Doubtful reports, training gold and evaluation reports in turn, each text once.

    The first teach the model, the second weigh the answers, and the third score them. So a small number, or
    a round that is cancelled, serves all three, and what one group cannot use goes to the others.
    """
    draw, training = random.Random(seed), project.reports_apart_from_evaluation()
    evaluation = project.reports.included().filter(split=TEST)
    groups = [
        _most_doubtful(project, training.filter(gold=None), draw),
        _shuffled(training.filter(gold__isnull=False), draw),
        # Those that have been read can be scored at once.
        _shuffled(evaluation.filter(gold__isnull=False), draw)
        + _shuffled(evaluation.filter(gold=None), draw),
    ]
    taken: set[str] = set()

    def new(rows: Iterable[Row]) -> Iterator[int]:
        for pk, digest in rows:
            if digest not in taken and unasked.of(digest):
                taken.add(digest)
                yield pk

    return list(islice(_in_turn(list(map(new, groups))), most))


def _in_turn(groups: list[Iterator[int]]) -> Iterator[int]:
    while turn := list(chain.from_iterable(islice(group, 1) for group in groups)):
        yield from turn


def to_try(project: Project) -> list[int]:
    """Always the same, so that the effect of a new definition shows. Gold comes first."""
    training = (
        project.reports_apart_from_evaluation().order_by("text_hash", "pk").values_list("text_hash", "pk")
    )
    by_text: dict[str, int] = {}
    for digest, pk in chain(training.filter(gold__isnull=False).iterator(), training.iterator()):
        by_text.setdefault(digest, pk)
        if len(by_text) == TRIED:
            break
    return list(by_text.values())


def _shuffled(reports: ReportQuerySet, draw: random.Random) -> list[Row]:
    rows = list(reports.order_by("pk").values_list("pk", "text_hash"))
    draw.shuffle(rows)
    return rows


def _most_doubtful(project: Project, unread: ReportQuerySet, draw: random.Random) -> list[Row]:
    doubts = _doubts(project.current_round) if project.current_round else {}
    return sorted(_shuffled(unread, draw), key=lambda row: -doubts.get(row[0], _UNKNOWN_DOUBT))


def _doubts(round_: Round) -> dict[int, float]:
    """By report: how many labels the model expects to have wrong, and a half for leaving the rules."""
    encoder, doubts = LabelEncoder(round_.scheme), dict[int, float]()
    stored = round_.predictions.values_list("report", "probabilities", "states", "rule_states")
    for chunk in chunks(stored.iterator()) if encoder.labels else ():
        report_ids, packed, model, rules = zip(*chunk, strict=True)
        probabilities = np.frombuffer(b"".join(packed), "<f2").reshape(len(chunk), -1).astype(np.float32)
        doubt = np.not_equal(model, rules) / 2
        for label, columns in zip(encoder.labels, encoder.columns, strict=True):
            doubt += (1 - probabilities[:, columns].max(axis=1)) * encoder.chance_it_applies(
                label, probabilities
            )
        doubts.update(zip(report_ids, doubt.tolist(), strict=True))
    return doubts
