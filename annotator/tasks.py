from annotator.celery import app
from annotator.runtime.supervisor import lend_a_hand, supervise
from annotator.services.background.jobs import HELP_TASK_NAME, TASK_NAME

run_job = app.task(supervise, name=TASK_NAME)
help_with_job = app.task(lend_a_hand, name=HELP_TASK_NAME)
