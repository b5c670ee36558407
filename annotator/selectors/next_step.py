"""Where a study stands, and the one thing to do next."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse

from annotator.models import Job, Membership, Project, QueueItem, Reason, Round
from annotator.selectors import label_standing, patient_keys
from annotator.selectors.evaluation import learning_curve
from annotator.selectors.export import exports
from annotator.selectors.monitoring.alerts import UNLABELLED, Alert, Monitor
from annotator.selectors.phrases import counted, first_few
from annotator.selectors.prevalence import estimates
from annotator.selectors.prevalence.archive import Archive
from annotator.selectors.progress import ProjectProgress, ReaderProgress
from annotator.selectors.reading import backlog
from mlcore.loop import LabelStatus
from mlcore.scheme import Scheme, is_blank, literal_term

# In percentage points. A prevalence that is known less well than this is worth more blind readings.
WIDEST_MARGIN = 5


class Stage(StrEnum):
    """In the order of a study, and of the menus."""

    SET_UP = "set_up"
    READ = "read"
    IMPROVE = "improve"
    RESULTS = "results"

    @property
    def caption(self) -> str:
        return self.replace("_", " ").capitalize()


class Link(NamedTuple):
    text: str
    url: str


@dataclass(frozen=True)
class Step:
    # For programs.
    key: str
    stage: Stage
    title: str
    why: str
    # None: there is nothing to do.
    action: Link | None
    # The way on, where the step is only advice or leaves no trace.
    onward: Link | None = None


def _disputes_for(member: Membership) -> int:
    return backlog.available(member).filter(state=QueueItem.State.DISPUTED).count()


def for_reader(member: Membership, mine: ReaderProgress) -> Step:
    """It tells nothing of the scores, which could sway a blind reading."""
    read = reverse("read", args=[member.project.name])
    if disputed := _disputes_for(member):
        why = f"Readers differ on {counted(disputed, 'report')}. You see their answers, and decide."
        return Step("adjudicate", Stage.READ, "Decide the disputes", why, Link("Start adjudicating", read))
    if mine.waiting:
        count = f"{mine.waiting:,}{'+' if mine.more else ''}"
        why = f"Reports that wait for you: {count}. Each is saved as you go, so stop when you like."
        return Step("read", Stage.READ, "Read your reports", why, Link("Start reading", read))
    why = (
        "The next round will bring more reports."
        if member.is_reader
        else "A report comes when readers differ."
    )
    return Step("wait", Stage.READ, "Nothing waits for you", why, None)


def for_admin(
    project: Project,
    counts: ProjectProgress,
    member: Membership | None = None,
    waiting: int = 0,
    archive: Archive | None = None,
) -> Step:
    """`waiting` is what this member may read now."""
    return next(
        _Study(project, counts, member, waiting, Archive(project) if archive is None else archive).steps()
    )


@dataclass
class _Study:
    """Its steps are generators, so that a question is put to the database only once all before it pass."""

    project: Project
    counts: ProjectProgress
    member: Membership | None
    waiting: int
    archive: Archive

    def steps(self) -> Iterator[Step]:
        yield from self._jobs()
        yield from self._setting_up()
        if (round_ := self.project.current_round) is None:
            why = "It labels every report, and queues those that are most worth a reader's time."
            yield Step("first_round", Stage.SET_UP, "Launch the first round", why, self._launch)
            return
        # Whoever freezes the gold has judged the labels good enough.
        release = self.project.releases.filter(created_at__gt=round_.published_at).order_by("pk").last()
        labelled, unlabelled = self._imported_since(round_)
        # The monitor takes a while, so only once new reports are being labelled.
        monitor = Monitor(self.project, self.archive) if labelled else None
        alerts = [it for it in monitor.alerts if it.kind != UNLABELLED] if monitor else []
        yield from (self._look(it) for it in alerts if it.run_round)
        yield from self._reading(round_, with_picks=not (release or self._has_settled(round_)))
        yield from self._catching_up(round_, unlabelled)
        if not release:
            yield from self._improving(round_)
        yield from map(self._look, alerts)
        if release:
            why = f"The gold is frozen as {release.name}. The draft tells what was done and found."
            yield Step(
                "methods", Stage.RESULTS, "Write it up", why, self._link("Draft the methods", "methods")
            )
        if monitor:
            title, action = "New reports are being labelled", self._link("See the monitor", "monitor")
            onward = self._link("Freeze a release", "releases")
            yield Step("watch", Stage.RESULTS, title, "Nothing needs a look.", action, onward)
        yield from self._concluding()

    def _imported_since(self, round_: Round) -> tuple[int, int]:
        """The reports that its model has labelled, and the others."""
        later = self.project.batches.filter(created_at__gt=round_.job.created_at).values_list("pk", flat=True)
        is_scored = self.archive.is_scored[self.archive.imported_in(later)]
        return int(is_scored.sum()), int((~is_scored).sum())

    def _link(self, text: str, route: str, *arguments: object, query: str = "") -> Link:
        return Link(text, reverse(route, args=[self.project.name, *arguments]) + query)

    @cached_property
    def _scheme(self) -> Scheme:
        return self.project.scheme

    @property
    def _launch(self) -> Link:
        return self._link("Launch a round", "rounds")

    @property
    def _good_enough(self) -> Link:
        return self._link("Good enough as it is? Freeze a release", "releases")

    def _jobs(self) -> Iterator[Step]:
        jobs = self.project.jobs.filter(kind__in=[Job.Kind.IMPORT, Job.Kind.ROUND]).defer("params", "result")
        if (job := jobs.order_by("created_at").last()) is None:
            return
        stage, url = Stage.IMPROVE if self.project.current_round_id else Stage.SET_UP, job.get_absolute_url()
        if job.active:
            why = "It goes on if you leave this page, and so can the readers."
            yield Step("wait", stage, f"The {job.kind} is under way", why, Link("See its progress", url))
        elif job.state == Job.State.FAILED and job.kind == Job.Kind.ROUND:
            yield Step("failed_round", stage, "The round failed", job.message, Link("See the round", url))

    def _setting_up(self) -> Iterator[Step]:
        project, counts, stage = self.project, self.counts, Stage.SET_UP
        if is_blank(self._scheme) and not (self._scheme.spans or project.current_round_id):
            why = "Give each thing that you want to know about a report a label."
            yield Step("scheme", stage, "Ask your question", why, self._link("Open the scheme", "scheme"))
        if not counts.reports:
            why = "A random share of them is set aside, to measure how good the labels are."
            yield Step("import", stage, "Import your reports", why, self._link("Import reports", "import"))
        if self._has_titles_alone():
            why = "So far the rules know only each label's title. Add the words that your reports use."
            onward = self._link("Or launch a round, and let the readings teach it", "rounds")
            yield Step("terms", stage, "Give it your wording", why, self._link("Add terms", "scheme"), onward)
        # A project whose gold is all imported needs nobody.
        if counts.readers < project.readers_per_report and (counts.waiting_total or not counts.gold):
            yield self._short_of_readers()

    def _has_titles_alone(self) -> bool:
        if self.project.current_round_id or self._scheme.spans or self.project.version.number > 1:
            return False
        return all(set(it.terms) <= {literal_term(it.title)} and not it.options for it in self._scheme.labels)

    def _short_of_readers(self) -> Step:
        team, readers = self._link("Add readers", "team"), self.counts.readers
        if not readers:
            return Step("readers", Stage.SET_UP, "Add a reader", "Nobody can read the queue yet.", team)
        needed = self.project.readers_per_report
        why = f"A report needs {needed} readers to become gold, and the team has {readers}."
        onward = self._link("Or ask for fewer", "settings")
        return Step("readers", Stage.SET_UP, "Complete the team", why, team, onward)

    def _reading(self, round_: Round, *, with_picks: bool) -> Iterator[Step]:
        """Every round queues more, so its picks are left once they would add nothing."""
        counts, stage = self.counts, Stage.READ
        if counts.stuck:
            why = (
                f"Readers disagree on {counted(counts.stuck, 'report')} that nobody is free to decide. "
                "An adjudicator must not have read the report."
            )
            team, listed = self._link("Open the team", "team"), self._link("See the disputes", "disputes")
            yield Step("adjudicator", stage, "Add an adjudicator", why, team, listed)
        if counts.disputed:
            is_mine = self.member and _disputes_for(self.member)
            action = ("Start adjudicating", "read") if is_mine else ("See the disputes", "disputes")
            why = f"Readers differ on {counted(counts.disputed, 'report')}. An adjudicator decides."
            yield Step("adjudicate", stage, "Decide the disputes", why, self._link(*action))
        action = ("Start reading", "read") if self.waiting else ("See the readers", "agreement-readers")
        if unread := dict(counts.waiting).get(Reason.EVALUATION.label):
            why = (
                f"Still to be read: {unread:,} of {counts.evaluation:,}. These random reports are read "
                "blind, and every score and prevalence rests on them."
            )
            yield Step("read_evaluation", stage, "Read the evaluation set", why, self._link(*action))
        asked_for = exports.waiting(self.project).filter(
            Q(round=None) | Q(created_at__gt=round_.published_at)
        )
        if waiting := counts.waiting_total if with_picks else asked_for.count():
            why = f"Reports that wait: {waiting:,}. The next round learns from each reading."
            onward = self._link("Or launch a round with what is read", "rounds") if with_picks else None
            yield Step("read", stage, "Read the queue", why, self._link(*action), onward)

    def _catching_up(self, round_: Round, unlabelled: int) -> Iterator[Step]:
        project, title = self.project, "Bring the labels up to date"
        if warning := patient_keys.withdrawal_warning(round_):
            yield Step("withdrawal", Stage.IMPROVE, "Replace the model", warning, self._launch)
        if round_.version_id != project.version.pk:
            why = f"The scheme has changed since round {round_.number} labelled the reports."
            yield Step("new_scheme", Stage.IMPROVE, title, why, self._launch)
        if unlabelled:
            why = f"Reports imported since round {round_.number} that no model has labelled: {unlabelled:,}."
            onward = self._link("Or label them with the current model", "monitor")
            yield Step("new_reports", Stage.IMPROVE, title, why, self._launch, onward)

    def _look(self, alert: Alert) -> Step:
        action = self._link("See the monitor", "monitor")
        return Step("monitor", Stage.IMPROVE, "The new reports need a look", alert.message, action)

    @cached_property
    def _standings(self) -> label_standing.Standings:
        return label_standing.of_project(self.project)

    @cached_property
    def _has_levelled_off(self) -> bool:
        return learning_curve.has_levelled_off(self.project)

    def _needing(self, status: LabelStatus) -> list[label_standing.LabelStanding]:
        return [it for it in self._standings.labels if it.status == status]

    def _has_settled(self, round_: Round) -> bool:
        """Whether another round would add nothing. Entities and numbers alone have no such verdict."""
        found_none = round_.settings["size"] and not round_.summary["queued"]
        if self.project.pinned_round_id or found_none or self.counts.gold == self.counts.reports:
            return True
        return bool(self._standings.labels) and (
            not self._needing(LabelStatus.READ_MORE) or self._has_levelled_off
        )

    def _improving(self, round_: Round) -> Iterator[Step]:
        if not self._has_settled(round_):
            titles = [it.title for it in self._needing(LabelStatus.READ_MORE)]
            why = "It learns from the latest readings. " + (
                f"Labels that need more reading: {first_few(titles)}."
                if titles
                else "Go on while the learning curve rises."
            )
            yield Step("round", Stage.IMPROVE, "Launch the next round", why, self._launch, self._good_enough)
        if self.counts.gold < self.counts.reports and not self.project.pinned_round_id:
            for label in self._needing(LabelStatus.ADD_TERMS):
                action, title = self._link("Add terms", "scheme-label", label.key), f"Help with {label.title}"
                yield Step("terms", Stage.IMPROVE, title, label.advice, action, self._good_enough)

    def _concluding(self) -> Iterator[Step]:
        stage, has_shares = Stage.RESULTS, bool(self._scheme.classified.labels)
        if not self.counts.evaluation and self.counts.gold < self.counts.reports:
            why = "Without a random sample that is read blind, there is no score and no prevalence."
            action = self._link("Draw the set", "evaluation-set")
            yield Step("evaluation_set", stage, "Draw an evaluation set", why, action, self._good_enough)
        table = estimates.Table(self.archive, estimates.questions(self._scheme)) if has_shares else None
        if table and (more := table.more_readings(WIDEST_MARGIN)):
            why = (
                f"The labels are done. To know how common each is within ± {WIDEST_MARGIN} percentage "
                f"points takes about {counted(more, 'more blind reading')}."
            )
            action = self._link("Plan the readings", "prevalence", query=f"?margin={WIDEST_MARGIN}#margin")
            yield Step("narrow", stage, "Narrow the intervals", why, action, self._good_enough)
        why = "More rounds would add little. See what you have found, then freeze the gold for your paper."
        look = ("See the prevalence", "prevalence") if has_shares else ("Export the labels", "export")
        onward = self._link("Freeze a release", "releases")
        yield Step("results", stage, "Your results are ready", why, self._link(*look), onward)
