from django.urls import path

from annotator.views import archive

urlpatterns = [
    path("reports/", archive.search, name="reports"),
    path("reports/<int:report_id>/", archive.report, name="report"),
]
