"""A small CT scheme with details, a number and an ordered choice."""

from django.utils import timezone

from annotator.models import Job
from annotator.models.rounds import pack_states
from annotator.selectors.reading import own_readings
from annotator.services.reading import readings, seats
from mlcore.annotation import Annotation, Finding
from mlcore.rules import RuleLabeler
from mlcore.scheme import parse_scheme

CT_YAML = """
name: ct
details:
  - {key: density, options: {solid: [solid], ground_glass: [ground-glass]}}
labels:
  - {key: nodule, terms: [nodule, nodules], details: [side, zone, size, prior_size, change, density]}
  - {key: effusion, terms: [effusion], details: [side, degree]}
  - {key: emphysema, terms: [emphysema]}
  - {key: lvef, title: Ejection fraction, kind: number, unit: "%", maximum: 100, terms: [LVEF]}
  - {key: grade, kind: choice, ordered: true, options: [low, middle, high]}
"""
CT = parse_scheme(CT_YAML)


def nodule(state="present", ranges=(), **details):
    return Finding("nodule", state, tuple(ranges), details)


def read(lab, member, *findings, item=None, **labels):
    """Save these findings for the member's next report, or revise `item`."""
    item, version = item or seats.take_next(member).item, lab.project.version
    stated = version.scheme.defaults() | {it.label: it.state for it in findings} | labels
    stated = {key: state for key, state in stated.items() if key in (item.only_labels or [key])}
    previous = own_readings.latest(item, member)
    answers = readings.Submission(
        version, Annotation(stated, findings=findings), previous.revision if previous else 0
    )
    return readings.submit(item, member, answers)


def predict(lab, report_id, *findings, **numbers):
    """Publish a round whose model has the rules' labels for that report, with these findings and numbers."""
    project, scheme = lab.project, lab.project.scheme
    job = project.jobs.create(kind=Job.Kind.ROUND, state=Job.State.DONE, params={})
    round_ = project.rounds.create(
        job=job, number=1, version=project.version, settings={}, published_at=timezone.now()
    )
    report = project.reports.get(external_id=report_id)
    labels = RuleLabeler(scheme).label(report.text).labels
    states = pack_states(
        [it.states.index(labels[it.key]) if it.default else -1 for it in scheme.classified.labels]
    )
    round_.predictions.create(
        report=report,
        states=states,
        rule_states=states,
        probabilities=b"",
        findings=[it.as_json() for it in findings],
        numbers=numbers,
    )
    project.current_round = round_
    project.save()
