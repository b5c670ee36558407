from celery import Celery

app = Celery("goldread")
app.config_from_object("django.conf:settings", namespace="CELERY")
