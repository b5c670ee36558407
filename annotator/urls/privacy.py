from django.urls import path

from annotator.views import privacy

urlpatterns = [
    path("privacy/", privacy.audit_log, name="audit-log"),
    path("privacy/withdraw/", privacy.withdraw, name="withdraw"),
]
