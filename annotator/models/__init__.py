"""The tables."""

from annotator.models.cohorts import Cohort
from annotator.models.jobs import Job, Shard, Worker
from annotator.models.labellers import AnswerSet, LabellerAnswer
from annotator.models.privacy import AuditEvent, Identity, Withdrawal
from annotator.models.projects import Membership, Project, Role, Token
from annotator.models.queue import QueueItem, Reason, Seat, Skip
from annotator.models.readings import Gold, GoldSource, Note, Reading, Release, Verdict
from annotator.models.reports import Amendment, Batch, RaisedChance, Report, SearchText
from annotator.models.rounds import Prediction, Round, Training
from annotator.models.schemes import CodeList, Label, SchemeVersion
from annotator.models.stamps import Stamp
