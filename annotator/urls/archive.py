from django.urls import path

from annotator.views import archive, batches, report

urlpatterns = [
    path("reports/", archive.find, name="reports"),
    path("reports/act/", archive.act, name="reports-act"),
    path("reports/<int:report_id>/", report.detail, name="report"),
    path("reports/<int:report_id>/act/", report.act, name="report-act"),
    path("reports/imports/", batches.history, name="batches"),
    path("reports/imports/<int:batch_id>/take-back/", batches.take_back, name="batch-take-back"),
]
