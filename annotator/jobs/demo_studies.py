"""Takes the demo's projects some way into their work. The reports and readers are synthetic, the rest real.

Its rounds run in this one process: starting another for each would take longer than the rounds do.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from annotator.jobs import learning_round
from annotator.models import Project
from annotator.selectors.reading import backlog
from annotator.services.archive import importing
from annotator.services.background import jobs
from annotator.services.learning import rounds
from annotator.services.project import demo, projects
from annotator.services.reading import readings
from mlcore.annotation import Annotation
from mlcore.records import TEST, Record
from mlcore.scheme import Scheme, build_scheme, literal_term, load_scheme
from mlcore.synthetic import chest_ct_reports, chest_xray_reports, mammography_reports, ultrasound_reports

READER = "simulated-reader"
# The readings between one round and the next.
READINGS = (50, 50, 50)
# Enough for a prevalence at each site.
EVALUATION_SIZE = 300
EARLIER_GOLD = 100
EVALUATION_UNREAD = 20


class Sample(NamedTuple):
    scheme: str
    generate: Callable[[int, int], list[Record]]
    size: int


def _four_years_of_radiographs(count: int, seed: int) -> list[Record]:
    """Without the last follow-ups, which trail into years too thin for a figure."""
    return chest_xray_reports(count * 11 // 10, seed, shifting=True)[:count]


SAMPLES = {
    demo.MAIN: Sample("chest-xray-en", _four_years_of_radiographs, 2000),
    demo.CT: Sample("chest-ct-en", chest_ct_reports, 450),
    demo.MAMMOGRAPHY: Sample("breast-surgery-fr", mammography_reports, 900),
    demo.ENTITIES: Sample("radiology-entities-es", ultrasound_reports, 600),
}


@transaction.atomic
def build(name: str) -> Project:
    """Whole or not at all, and unseen by any worker until then."""
    sample = SAMPLES[name]
    scheme, records = load_scheme(sample.scheme), sample.generate(sample.size, 0)
    if name == demo.MAIN:
        project = projects.create(name, _as_first_typed(scheme), evaluation_size=EVALUATION_SIZE)
    else:
        project = projects.create(name, scheme)
    project.synthetic = True
    project.save()
    unread = [replace(record, labels=None, spans=None, findings=None) for record in records]
    importing.store(project, unread, ["synthetic reports"])
    if name == demo.MAIN:
        truth = {record.id: record for record in records}
        for size in READINGS:
            _run_round(project, size=size)
            _read_the_queue(project, truth)
    else:
        _import_gold(project, records)
    _run_round(project)
    return project


def _as_first_typed(scheme: Scheme) -> Scheme:
    """The same tree, with each label's title as its only term."""
    kept = {"key", "title", "definition", "kind", "parent", "propagate"}
    labels = [it.model_dump(include=kept) | {"terms": [literal_term(it.title)]} for it in scheme.labels]
    return build_scheme({"name": "chest-xray-demo", "language": scheme.language, "labels": labels})


def _run_round(project: Project, size: int = 50) -> None:
    job = rounds.launch(project, replace(rounds.next_settings(project), size=size))
    jobs.claim(job)
    learning_round.perform(job)
    project.refresh_from_db()


def _read_the_queue(project: Project, truth: Mapping[str, Record]) -> None:
    """As a reader who is always right, and whom nobody can sign in as."""
    user, _ = User.objects.get_or_create(username=READER, defaults={"password": "!"})
    member, version = project.members.create(user=user, is_reader=True), project.version
    for item in backlog.waiting(project).select_related("report").order_by("priority", "pk"):
        said = Annotation(truth[item.report.external_id].labels or {})
        readings.submit(item, member, readings.Submission(version, said, round_id=project.current_round_id))
    member.delete()


def _import_gold(project: Project, records: list[Record]) -> None:
    """The generator's own labels stand in for earlier readings."""
    set_aside = set(project.reports.filter(split=TEST).values_list("external_id", flat=True))
    evaluation = [record for record in records if record.id in set_aside][EVALUATION_UNREAD:]
    training = [record for record in records if record.id not in set_aside][:EARLIER_GOLD]
    importing.store(project, evaluation + training, ["synthetic labels"])
