from django.urls import path

from annotator.views import privacy, releases

urlpatterns = [
    path("privacy/", privacy.audit_log, name="audit-log"),
    path("privacy/withdraw/", privacy.withdraw, name="withdraw"),
    path("releases/<int:release_id>/delete/", releases.delete_file, name="release-delete"),
]
