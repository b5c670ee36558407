from django.urls import path

from annotator.views import agreement, inbox, releases

urlpatterns = [
    path("agreement/", agreement.figures, name="agreement"),
    path("inbox/", inbox.notes, name="inbox"),
    path("releases/", releases.freeze, name="releases"),
]
