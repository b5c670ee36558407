from django.urls import include, path

from annotator.views import faults, projects

# Each module holds the routes under /p/NAME/ of one area.
AREAS = ["project", "reading", "scheme", "archive", "quality", "evaluation", "privacy"]

urlpatterns = [
    path("", projects.home, name="home"),
    path("health/", faults.health, name="health"),
    path("new/", projects.create, name="new-project"),
    path("accounts/", include("annotator.urls.accounts")),
    path("", include("annotator.urls.api")),
    *(path("p/<slug:name>/", include(f"annotator.urls.{area}")) for area in AREAS),
]

handler400 = faults.bad_request
handler500 = faults.server_error
