"""Imported labellers and language models: who they are, what they say today, and their part in a round."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Max, Q, QuerySet

from annotator.models import AnswerSet, LabellerAnswer, Project, Report, Round
from annotator.models.reports import text_hash
from annotator.models.schemes import scheme_of
from annotator.storage.bulk import chunks
from mlcore.annotation import Annotation, Said, as_it_stands
from mlcore.progress import Progress
from mlcore.records import Record
from mlcore.scheme import Scheme, propagate

if TYPE_CHECKING:
    from mlcore.classify import Corpus
    from mlcore.voters import Vote, Voter


@dataclass
class Labeller:
    name: str
    # Oldest first.
    sets: list[AnswerSet] = field(default_factory=list)

    @property
    def model(self) -> str:
        """Empty for an imported one."""
        return self.sets[0].model

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(it.host for it in self.sets if it.host))

    @property
    def stored(self) -> QuerySet[LabellerAnswer]:
        return LabellerAnswer.objects.filter(answer_set__in=self.sets)

    def counts(self) -> dict[str, int]:
        """Of the included reports. A language model's copies of a text count once."""
        return dict(
            self.stored.filter(report__exclusion="").aggregate(
                reports=Count("report", distinct=True, filter=Q(failure="")),
                failures=Count("report", distinct=True, filter=~Q(failure="")),
            )
        )

    def answers(self, scheme: Scheme, records: Sequence[Record]) -> list[Annotation | None]:
        """Under this scheme, later answers over earlier. None: it has said nothing about the report."""
        sets = {it.pk: it for it in self.sets}
        answers = []
        for chunk in chunks(records):
            keys = [("" if self.model else it.id, text_hash(it.text)) for it in chunk]
            if self.model:
                rows = self.stored.filter(text_hash__in={digest for _, digest in keys})
            else:
                reports = Report.objects.filter(project=self.sets[0].project_id, external_id__in=dict(keys))
                rows = self.stored.filter(report__in=reports.values("pk"))
            said: dict[tuple[str, str], list[Said]] = defaultdict(list)
            columns = "report__external_id", "text_hash", "answer_set", "annotation"
            for report_id, digest, set_id, annotation in rows.order_by("pk").values_list(*columns):
                given = Said(annotation, sets[set_id].questions, scheme_of(sets[set_id].version_id))
                said["" if self.model else report_id, digest].append(given)
            answers += [as_it_stands(scheme, said[key]) if key in said else None for key in keys]
        return answers


def of_project(project_id: int, last_set: int | None = None) -> list[Labeller]:
    """By name. With `last_set`, as they were when that one was the newest."""
    sets = AnswerSet.objects.filter(project=project_id).order_by("pk")
    found: dict[str, Labeller] = {}
    for it in sets if last_set is None else sets.filter(pk__lte=last_set):
        found.setdefault(it.labeller, Labeller(it.labeller)).sets.append(it)
    return [found[name] for name in sorted(found)]


def about(report: Report, scheme: Scheme) -> dict[str, Annotation]:
    """What each labeller says of one report, with the labels that this implies."""
    said = {it.name: it.answers(scheme, [report.as_record()])[0] for it in of_project(report.project_id)}
    return {name: replace(it, labels=propagate(scheme, it.labels)) for name, it in said.items() if it}


def as_votes(said: dict[str, Annotation]) -> dict[str, dict[str, str | None]]:
    """In the shape of `unpack_further`."""
    return {name: {**dict.fromkeys(it.left_empty), **it.labels} for name, it in said.items()}


def for_summary(project: Project) -> dict[str, Any]:
    """What a round keeps of its labellers: for its workers, who must all see the same, and for its record."""
    described = [
        {"name": it.name, "model": it.model, "hosts": it.hosts, **it.counts()}
        for it in of_project(project.pk)
    ]
    last_set = project.answer_sets.aggregate(last=Max("pk"))["last"]
    return {"labellers": described, "last_answer_set": last_set} if described else {}


def of_round(round_: Round) -> list[Labeller]:
    """Without those that have been removed since."""
    return of_project(round_.project_id, round_.summary["last_answer_set"]) if round_.labellers else []


def names(described: Iterable[dict[str, Any]] | None) -> set[str]:
    """Of the `labellers` in a round's summary."""
    return {it["name"] for it in described or ()}


class _StoredVoter:
    def __init__(self, labeller: Labeller) -> None:
        self.name, self._labeller = labeller.name, labeller

    def vote(self, records: Sequence[Record], corpus: "Corpus", progress: Progress) -> "Vote":
        from mlcore.voters import Vote

        return Vote.of(corpus, self._labeller.answers(corpus.scheme, records))


def voters(round_: Round, scheme: Scheme) -> list["Voter"]:
    """All that join the rules and the model."""
    # Here, so that pages do not load the learning libraries.
    from mlcore.voters import registered_voters

    return [*registered_voters(scheme), *map(_StoredVoter, of_round(round_))]
