"""A small CT scheme with details, a number and an ordered choice."""

from annotator.selectors.reading import own_readings
from annotator.services.reading import readings, seats
from mlcore.annotation import Annotation, Finding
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
