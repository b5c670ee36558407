"""What the gold holds of each entity type, and which gold was never read for one."""

from collections import Counter

from annotator.models import Project, Verdict
from annotator.models.schemes import scheme_of


def marked(project: Project) -> Counter[str]:
    """Entities in the gold, by type."""
    gold = project.gold.filter(report__exclusion="", annotation__has_key="spans")
    # One entity with several codes is stored as several spans.
    entities = (
        {(span.label, span.ranges) for span in it.spans or ()}
        for it in gold.values_list("annotation", flat=True)
    )
    return Counter(label for of_report in entities for label, _ in of_report)


def unmarked(project: Project) -> list[int]:
    """The gold reports in which nobody has looked for all of today's types."""
    types = project.scheme.span_types.keys()
    if not types:
        return []
    verdicts = Verdict.objects.filter(version__project=project, annotation__has_key="spans")
    versions = dict(verdicts.order_by("version__number").values_list("report", "version"))
    gold = project.gold.filter(report__exclusion="").order_by("pk").values_list("pk", flat=True)
    return [pk for pk in gold if pk not in versions or types - scheme_of(versions[pk]).span_types.keys()]
