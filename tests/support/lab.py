"""A small project with named people, so that a test reads as a story."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.test import Client

from annotator.jobs import performing
from annotator.models import Job
from annotator.selectors.reading import own_readings
from annotator.selectors.scheme import terminologies
from annotator.services.archive import importing
from annotator.services.background import jobs
from annotator.services.project import projects, team
from annotator.services.reading import queue, readings, seats
from mlcore.annotation import Annotation
from mlcore.records import Record
from mlcore.scheme import parse_scheme

PASSWORD = "a test password"
SCHEME = parse_scheme("""
name: small
labels:
  - {key: pleural, title: Pleural abnormality}
  - key: effusion
    title: Pleural effusion
    definition: Fluid in the pleural space.
    parent: pleural
    terms: [effusion]
  - {key: pneumothorax, parent: pleural, terms: [pneumothorax]}
  - {key: cardiomegaly, terms: [cardiomegaly]}
  - {key: surgery, kind: flag, terms: [lobectomy]}
  - {key: side, kind: choice, parent: surgery, options: {left: [left], right: [right], both: [bilateral]}}
""")
TEXTS = [
    "Small left effusion. No pneumothorax.",
    "Mild cardiomegaly. No effusion.",
    "Possible right pneumothorax.",
    "Left lobectomy. The lungs are clear.",
    "The lungs are clear.",
]


def records(count, start=0):
    return [
        Record(
            f"R{n}", f"{TEXTS[n % len(TEXTS)]} Study {n}.", site=["north", "south"][n % 2], patient=f"p{n}"
        )
        for n in range(start, start + count)
    ]


class Lab:
    """Ada is the admin, Rosa and Ben read, Judy adjudicates, and Otto is an outsider."""

    def __init__(self, name="chest", scheme=SCHEME, evaluation_size=0, readers=1):
        self.project = projects.create(
            name,
            scheme,
            evaluation_size=evaluation_size,
            readers=readers,
            code_files=terminologies.files_of(scheme),
        )
        self.ada = self.enrol("ada", "admin")
        self.rosa = self.enrol("rosa", "reader")
        self.ben = self.enrol("ben", "reader")
        self.judy = self.enrol("judy", "adjudicator")
        self.otto, _ = User.objects.get_or_create(
            username="otto", defaults={"password": make_password(PASSWORD)}
        )

    def enrol(self, name, *roles):
        team.enrol(name, self.project, roles, PASSWORD)
        return self.project.members.get(user__username=name)

    def add(self, new):
        """Import records, or that many made-up ones."""
        if isinstance(new, int):
            new = records(new, start=self.project.reports.count())
        return importing.store(self.project, new, ["test.jsonl"])

    def queue(self, new):
        """Import, and queue every report that has never been queued."""
        self.add(new)
        queue.request(
            self.project, self.project.reports.filter(items=None).order_by("pk").values_list("pk", flat=True)
        )

    def read(self, member, **stated):
        """Take the member's next report and save these answers."""
        return self.answer(seats.take_next(member).item, member, **stated)

    def answer(self, item, member, **stated):
        version, previous = self.project.version, own_readings.latest(item, member)
        defaults = {k: s for k, s in version.scheme.defaults().items() if k in (item.only_labels or [k])}
        answers = readings.Submission(
            version,
            Annotation(defaults | stated),
            previous.revision if previous else 0,
            seconds=5,
            round_id=self.project.current_round_id,
        )
        return readings.submit(item, member, answers)

    def work(self):
        """Do the waiting jobs in this process, and return the last. tests/system has real workers."""
        for job in Job.objects.filter(state=Job.State.WAITING).order_by("created_at"):
            if jobs.claim(job):
                performing.perform(job)
        self.project.refresh_from_db()
        return Job.objects.order_by("created_at").last()

    def url(self, path=""):
        return f"/p/{self.project.name}/{path}"

    def client(self, who):
        client = Client()
        client.force_login(getattr(who, "user", who))
        return client
