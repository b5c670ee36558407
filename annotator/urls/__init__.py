from django.urls import include, path

from annotator.views import faults, manual, projects

# Each module holds the routes under /p/NAME/ of one area.
AREAS = ["project", "reading", "scheme", "archive", "quality", "evaluation", "privacy"]

urlpatterns = [
    path("", projects.home, name="home"),
    path("health/", faults.health, name="health"),
    path("help/", manual.show, name="help"),
    path("help/<path:file>", manual.show, name="help"),
    path("new/", projects.create, name="new-project"),
    path("accounts/", include("annotator.urls.accounts")),
    path("", include("annotator.urls.api")),
    *(path("p/<slug:name>/", include(f"annotator.urls.{area}")) for area in AREAS),
]

handler400 = faults.bad_request
handler500 = faults.server_error
