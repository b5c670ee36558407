"""What imported labellers and language models have said. None of it is ever gold."""

from django.db import models

from annotator.models.hiding import ShownManager
from annotator.models.projects import Project
from annotator.models.readings import AnnotationField
from annotator.models.reports import Batch, Report
from annotator.models.schemes import SchemeVersion

LONGEST_NAME = 60


class AnswerSet(models.Model):
    """One import of a labeller's answers, or one spell of asking a language model the same questions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="answer_sets")
    # The voter's name. A labeller exists for as long as it has a set.
    labeller = models.CharField(max_length=LONGEST_NAME)
    version = models.ForeignKey(SchemeVersion, models.CASCADE, related_name="+")
    # The keys of the labels for which its answers replace earlier ones. For a language model, each has
    # the fingerprint of its question.
    questions = models.JSONField()
    # Of an import.
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="answer_sets")
    # Of a language model.
    model = models.TextField(blank=True)
    host = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ShownManager["AnswerSet"]()


class LabellerAnswer(models.Model):
    """An import's answer is to its report. A language model's is to the text, whichever report has it."""

    answer_set = models.ForeignKey(AnswerSet, models.CASCADE, related_name="answers")
    report = models.ForeignKey(Report, models.CASCADE, related_name="labeller_answers")
    text_hash = models.CharField(max_length=32, db_index=True)
    # As stated, before propagation.
    annotation = AnnotationField()
    # By label: the ranges of a language model's quotations.
    evidence = models.JSONField(null=True)
    # A lasting `mlcore.llm.Failure`.
    failure = models.CharField(max_length=60, blank=True)

    objects = ShownManager["LabellerAnswer"]()
