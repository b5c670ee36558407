"""Deletes a labeller's answers. What earlier rounds recorded of its votes stays."""

from django.db import transaction

from annotator.models import Job, LabellerAnswer, Project
from annotator.services.archive import staging
from annotator.storage import write_lock
from annotator.storage.bulk import chunks
from mlcore.errors import Refusal

_USING_ANSWERS = (Job.Kind.ROUND, Job.Kind.LANGUAGE_MODEL)


def remove(project: Project, name: str) -> None:
    with staging.alone(project, in_request=True), write_lock.giving_way():
        with transaction.atomic():
            _lock(project, name)
        sets = project.answer_sets.filter(labeller=name)
        # If this is cut short, the labeller is still listed, and can be removed again.
        write_lock.delete_in_pieces(LabellerAnswer.objects.filter(answer_set__in=sets))
        with transaction.atomic():
            project.lock()
            batches = list(sets.exclude(batch=None).values_list("batch", flat=True))
            sets.delete()
            # An import that brought nothing else has left nothing to take back.
            for some in chunks(batches):
                project.batches.filter(pk__in=some, added=0, amendments=None, verdicts=None).delete()


@transaction.atomic
def forget_failures(project: Project, name: str) -> None:
    """So that those reports are asked about again, once the server has a longer context, say."""
    _lock(project, name)
    sets = project.answer_sets.filter(labeller=name)
    LabellerAnswer.objects.filter(answer_set__in=sets).exclude(failure="").delete()
    sets.filter(answers=None).delete()


def _lock(project: Project, name: str) -> None:
    project.lock()
    if not project.answer_sets.filter(labeller=name).exists():
        raise Refusal("The project has no such labeller. It may have been removed already.")
    if project.jobs.filter(kind__in=_USING_ANSWERS, state__in=Job.ACTIVE).exists():
        raise Refusal("A job that uses the labellers is under way. Wait for it to end, or cancel it.")
