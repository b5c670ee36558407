"""Runs the rules of a proposed scheme beside today's, and stores nothing but the comparison."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from annotator.models import Job, Project, Report, SchemeVersion
from annotator.selectors import round_sample
from annotator.selectors.reading import suggestions
from annotator.selectors.scheme import terminologies
from annotator.services.background import jobs
from annotator.services.entity_trials import EntityTrial
from annotator.services.trial_effect import MOST_EXAMPLES, Effect
from annotator.storage.bulk import chunks
from mlcore.annotation import NOT_ASSESSED, LabelEncoder
from mlcore.evaluation import Counts, Sample, label_counts
from mlcore.progress import Progress, part_of
from mlcore.rules import Mention, RuleLabeler, RuleResult
from mlcore.scheme import Scheme, dump_scheme, parse_scheme

FORMAT = 1
MOST_TRIED = 5000


@dataclass
class LabelEffect(Effect):
    # Reports in which a term matches.
    matched: list[int] = field(default_factory=lambda: [0, 0])
    # Reports whose findings get other details.
    redetailed: int = 0


def launch(project: Project, proposed: Scheme, author: User) -> Job:
    params = {"version": project.version.number, "scheme": dump_scheme(proposed)}
    return jobs.launch(project, Job.Kind.TERM_TRIAL, params, author)


def perform(job: Job) -> None:
    project = job.project
    version = project.versions.get(number=job.params["version"])
    old, new = version.scheme, parse_scheme(job.params["scheme"])
    pool = dict(project.reports_apart_from_evaluation().order_by("pk").values_list("pk", "gold"))
    sample = set(random.Random(project.name).sample(list(pool), min(len(pool), MOST_TRIED)))
    gold = [pk for pk in pool if pool[pk]]
    # Gold first: an example says more when a reader's answer stands beside it.
    order = gold + sorted(sample.difference(gold))
    progress = partial(jobs.report_progress, job)
    for_labels = new.labels and _differ(old, new, "spans", "relations")
    for_marks = new.spans and _differ(old, new, "labels", "details")
    share = (0.5 if for_marks else 1) if for_labels else 0
    labels = _try_labels(version, new, order, sample, part_of(progress, 0, share)) if for_labels else []
    marks = _try_marks(version, new, order, sample, part_of(progress, share, 1)) if for_marks else []
    jobs.finish(
        job,
        f"The change was tried on {len(order):,} reports. It has not been saved.",
        format=FORMAT,
        url=reverse("scheme-trial", args=[project.name, job.pk]),
        pool=len(pool),
        tried=len(sample),
        gold=len(gold),
        labels=labels,
        marks=marks,
    )


def _differ(old: Scheme, new: Scheme, *apart_from: str) -> bool:
    return old.model_dump(exclude=set(apart_from)) != new.model_dump(exclude=set(apart_from))


def _try_labels(
    version: SchemeVersion, new: Scheme, order: list[int], sample: set[int], progress: Progress
) -> list[dict[str, Any]]:
    trial = _Trial(suggestions.labeler(version.pk), RuleLabeler(new))
    for done, (pk, text, labels) in enumerate(_reports(order)):
        progress("Labelling the reports both ways", done / len(order))
        trial.add(pk, text, labels, counted=pk in sample)
    trial.score()
    return [{"key": it.key, "title": it.title} | vars(trial.effects[it.key]) for it in trial.labels]


def _try_marks(
    version: SchemeVersion, new: Scheme, order: list[int], sample: set[int], progress: Progress
) -> list[dict[str, Any]]:
    found = round_sample.records_by_id(order)
    records = {pk: found[pk] for pk in order if pk in found}
    old, new = (terminologies.with_paths(version.project, it) for it in (version.scheme, new))
    trial = EntityTrial(old, new, list(records.values()))
    for done, (pk, record) in enumerate(records.items()):
        progress("Marking the reports both ways", done / len(order))
        trial.add(pk, record, counted=pk in sample)
    return trial.result()


def f1(scores: Sequence[Mapping[str, int]]) -> float | None:
    """Pooled over an `Effect`'s scores. None if neither gold nor the rules have a positive."""
    hit, extra, missed = (sum(score.get(kind, 0) for score in scores) for kind in ("hit", "extra", "missed"))
    return Counts(hit + missed, hit + extra, hit).f1 if hit or extra or missed else None


def _reports(report_ids: list[int]) -> Iterator[tuple[int, str, dict[str, str] | None]]:
    for chunk in chunks(report_ids):
        yield from (
            Report.objects.filter(pk__in=chunk)
            .order_by("pk")
            .values_list("pk", "text", "gold__annotation__labels")
        )


class _Trial:
    def __init__(self, old: RuleLabeler, new: RuleLabeler) -> None:
        self.labels = new.scheme.tree
        self.effects: dict[str, LabelEffect] = defaultdict(LabelEffect)
        self._labelers = (old, new)
        self._encoder = LabelEncoder(new.scheme)
        # For each gold report: its gold, then the rules' labels before and after.
        self._answers: list[Sequence[Mapping[str, str]]] = []
        self._shown: set[tuple[str, str, bool]] = set()

    def add(self, pk: int, text: str, gold: Mapping[str, str] | None, counted: bool) -> None:
        before, after = (labeler.label(text) for labeler in self._labelers)
        if counted:
            self._count(before, after)
        if gold:
            self._answers.append((gold, before.labels, after.labels))
        if before.mentions != after.mentions or before.findings != after.findings:
            old, new = map(_evidence, (before, after), (it.scheme for it in self._labelers))
            self._keep_examples(pk, text, _only_in(new, old), gained=True)
            self._keep_examples(pk, text, _only_in(old, new), gained=False)

    def _count(self, before: RuleResult, after: RuleResult) -> None:
        for side, result in enumerate((before, after)):
            for key in result.evidence:
                self.effects[key].matched[side] += 1
        for label in self.labels:
            if before.labels.get(label.key, label.default) != after.labels.get(label.key):
                self.effects[label.key].changed += 1
            if before.findings != after.findings and _details(before, label.key) != _details(
                after, label.key
            ):
                self.effects[label.key].redetailed += 1

    def score(self) -> None:
        scheme = self._encoder.scheme
        self._score_numbers()
        if not scheme.labels:
            return
        gold, *sides = (self._encoder.encode_all(row[at] for row in self._answers) for at in range(3))
        samples = [Sample(scheme, gold, said) for said in sides]
        for side, sample in enumerate(samples):
            for (key, _), it in label_counts(sample).items():
                hit = int(it.correct)
                self.effects[key].scores[side].update(hit=hit, extra=it.found - hit, missed=it.gold - hit)
        before, after = (sample.errors() for sample in samples)
        totals = (
            each.sum(axis=0).tolist() for each in (gold != NOT_ASSESSED, before > after, after > before)
        )
        for key, *numbers in zip(scheme.by_key, *totals, strict=True):
            effect = self.effects[key]
            effect.assessed, effect.mended, effect.spoilt = numbers

    def _score_numbers(self) -> None:
        for key in self._labelers[1].scheme.numbers:
            effect = self.effects[key]
            for gold, *sides in ([it.get(key) for it in row] for row in self._answers):
                if gold is None:
                    continue
                before, after = (said == gold for said in sides)
                for score, said in zip(effect.scores, sides, strict=True):
                    is_hit = said == gold
                    score.update(
                        hit=int(is_hit), extra=int(bool(said) and not is_hit), missed=int(not is_hit)
                    )
                effect.assessed += 1
                effect.mended += after > before
                effect.spoilt += before > after

    def _keep_examples(self, pk: int, text: str, mentions: list[Mention], gained: bool) -> None:
        for mention in mentions:
            effect = self.effects[mention.label]
            examples = effect.gained if gained else effect.lost
            wording = (mention.label, text[slice(*mention.sentence)].casefold(), gained)
            if len(examples) < MOST_EXAMPLES and wording not in self._shown:
                self._shown.add(wording)
                examples.append({"report": pk} | asdict(mention))


def _details(result: RuleResult, key: str) -> list[object]:
    return [it.details for it in result.findings or () if it.label == key and it.details]


def _evidence(result: RuleResult, scheme: Scheme) -> list[Mention]:
    """Its mentions, and the words behind each detail as one more, with the value for its state."""
    mentions = list(result.mentions)
    for finding in result.findings or ():
        for key in filter(finding.evidence.get, scheme.by_key[finding.label].details):
            detail, words = scheme.detail_types[key], finding.evidence[key][0]
            sentence = next((it for it in result.sentences if it[0] <= words[0] and words[1] <= it[1]), words)
            value = f"{detail.title}: {detail.shown(finding.details)}"
            mentions.append(Mention(finding.label, value, words, sentence))
    return sorted(mentions, key=lambda it: it.range)


def _only_in(mentions: list[Mention], others: list[Mention]) -> list[Mention]:
    """A mention that only grew or shrank is the same mention."""
    return [
        mention
        for mention in mentions
        if not any(
            (known.label, known.state) == (mention.label, mention.state)
            and known.range[0] < mention.range[1]
            and mention.range[0] < known.range[1]
            for known in others
        )
    ]
