"""What the gold holds of each entity type, and which gold was never read for one."""

from collections import Counter

from annotator.models import Project, Verdict
from annotator.models.schemes import scheme_of


def marked(project: Project) -> Counter[str]:
    """Entities in the gold, by type."""
    rows = project.gold.filter(report__exclusion="", spans__isnull=False).values_list("spans", flat=True)
    # One entity with several codes is stored as several spans.
    entities = ({(span["label"], str(span["ranges"])) for span in spans or ()} for spans in rows)
    return Counter(label for of_report in entities for label, _ in of_report)


def unmarked(project: Project) -> list[int]:
    """The gold reports in which nobody has looked for all of today's types."""
    types = project.scheme.span_types.keys()
    if not types:
        return []
    verdicts = Verdict.objects.filter(version__project=project, spans__isnull=False)
    versions = dict(verdicts.order_by("version__number").values_list("report", "version"))
    gold = project.gold.filter(report__exclusion="").order_by("pk").values_list("pk", flat=True)
    return [pk for pk in gold if pk not in versions or types - scheme_of(versions[pk]).span_types.keys()]
