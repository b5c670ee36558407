"""Where a project and a reader stand."""

from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils import timezone

from annotator.models import Job, Membership, Project, Reading, Reason
from annotator.selectors.columns.reports import Columns
from annotator.selectors.export import counts, exports
from annotator.selectors.quality import disputes, inbox
from annotator.selectors.reading import backlog
from annotator.selectors.scheme import terminologies


@dataclass(frozen=True)
class ReaderProgress:
    read: int
    today: int
    waiting: int

    @property
    def more(self) -> bool:
        """Whether there may be more waiting than were counted."""
        return self.waiting == backlog.MOST_COUNTED

    @property
    def days_work(self) -> int:
        return self.today + self.waiting

    def one_further(self) -> "ReaderProgress":
        """As it will be once the report on screen is saved."""
        return ReaderProgress(self.read + 1, self.today + 1, self.waiting - (not self.more))


@dataclass(frozen=True)
class ProjectProgress:
    reports: int
    sites: int
    gold: int
    automatic: int
    evaluation: int
    evaluation_read: int
    waiting: list[tuple[str, int]]
    disputed: int
    # Disputes that every adjudicator has read, or that have no adjudicator at all.
    stuck: int
    readers: int
    open_notes: int
    missing_terminologies: list[str]

    @property
    def waiting_total(self) -> int:
        return sum(count for _, count in self.waiting)


def of_reader(member: Membership) -> ReaderProgress:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    read = Reading.objects.filter(project=member.project_id, reader=member.user_id, revision=1).aggregate(
        read=Count("created_at"), today=Count("created_at", filter=Q(created_at__gte=midnight))
    )
    return ReaderProgress(**read, waiting=backlog.count_waiting(member))


def of_project(project: Project, reports: Columns | None = None) -> ProjectProgress:
    reports = Columns(project) if reports is None else reports
    by_reason = dict(exports.waiting(project).values_list("reason").annotate(count=Count("*")))
    return ProjectProgress(
        reports=len(reports),
        sites=len(reports.sites.counts().keys() - {""}),
        gold=counts.held_by("gold", reports),
        automatic=counts.held_by("auto", reports),
        evaluation=int(reports.is_held_out.sum()),
        evaluation_read=int((reports.is_held_out & reports.has_gold).sum()),
        waiting=[(it.told_for(project.current_round), by_reason[it]) for it in Reason if it in by_reason],
        disputed=disputes.waiting(project).count(),
        stuck=disputes.stuck(project).count(),
        readers=project.members.filter(is_reader=True).count(),
        open_notes=inbox.notes(project, closed=False).count(),
        missing_terminologies=terminologies.missing(project),
    )


def recent_jobs(project: Project) -> list[Job]:
    return list(
        project.jobs.exclude(kind=Job.Kind.TERM_TRIAL).defer("params", "result").order_by("-created_at")[:6]
    )
