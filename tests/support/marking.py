"""A lab whose readers mark entities."""

from annotator.selectors.reading import own_readings
from annotator.services.reading import readings, seats
from mlcore.annotation import Annotation
from mlcore.records import Span
from mlcore.scheme import parse_scheme
from mlcore.scheme.loading import with_codes

TYPES = """
spans:
  - {key: finding, definition: Something that is seen., terms: [effusion, pneumothorax]}
  - {key: anatomy, terms: [pleural]}
  - {key: size, finds: measurements}
"""
ENTITIES_ONLY = parse_scheme(f"name: entities{TYPES}")
BOTH = parse_scheme(f"name: both\nlabels: [{{key: effusion, terms: [effusion]}}, {{key: mass}}]{TYPES}")
CODES = """code,title,parent,synonyms
J90,Pleural effusion,,hydrothorax
J91.0,Malignant pleural effusion,,
J93,Pneumothorax,,collapsed lung
"""


def coded(scheme, folder):
    """`scheme`, with codes for its findings."""
    (folder / "codes.csv").write_text(CODES)
    return with_codes(scheme, {"finding": str(folder / "codes.csv")})


def span(text, label, *pieces, code=""):
    return Span(tuple((text.index(it), text.index(it) + len(it)) for it in pieces), label, code)


def mark(lab, member, spans, item=None, **stated):
    """Save these entities on `item`, or on the member's next report."""
    item = item or seats.take_next(member).item
    version, previous = lab.project.version, own_readings.latest(item, member)
    revision = previous.revision if previous else 0
    answers = readings.Submission(
        version,
        Annotation(version.scheme.defaults() | stated, None if spans is None else tuple(spans)),
        revision,
    )
    return readings.submit(item, member, answers)
