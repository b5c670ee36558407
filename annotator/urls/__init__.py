from django.contrib.auth import views as accounts
from django.urls import include, path

from annotator.views import faults, projects

# Each module holds the routes under /p/NAME/ of one area.
AREAS = ["project", "reading", "scheme", "archive", "quality", "evaluation"]

urlpatterns = [
    path("", projects.home, name="home"),
    path("health/", faults.health, name="health"),
    path("new/", projects.create, name="new-project"),
    path("accounts/login/", accounts.LoginView.as_view(), name="login"),
    path("accounts/logout/", accounts.LogoutView.as_view(), name="logout"),
    path("accounts/password/", projects.ChangePassword.as_view(), name="password"),
    path("", include("annotator.urls.api")),
    *(path("p/<slug:name>/", include(f"annotator.urls.{area}")) for area in AREAS),
]

handler400 = faults.bad_request
handler500 = faults.server_error
