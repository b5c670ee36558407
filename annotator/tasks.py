from annotator.celery import app
from annotator.runtime.supervisor import supervise
from annotator.services.background.jobs import TASK_NAME

run_job = app.task(supervise, name=TASK_NAME)
