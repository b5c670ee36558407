from django.urls import path

from annotator.views import agreement, inbox, releases

urlpatterns = [
    path("agreement/", agreement.by_label, name="agreement"),
    path("agreement/readers/", agreement.by_reader, name="agreement-readers"),
    path("agreement/disputes/", agreement.waiting_disputes, name="disputes"),
    path("agreement/pilot/", agreement.pilot_batch, name="pilot"),
    path("inbox/", inbox.notes, name="inbox"),
    path("inbox/closed/", inbox.notes, {"closed": True}, name="inbox-closed"),
    path("inbox/late/", inbox.late_readings, name="inbox-late"),
    path("inbox/<int:note_id>/close/", inbox.close, name="note-close"),
    path("inbox/<int:note_id>/reopen/", inbox.reopen, name="note-reopen"),
    path("releases/", releases.freeze, name="releases"),
    path("releases/<int:release_id>/gold/", releases.gold, name="release-gold"),
    path("releases/<int:release_id>/sheet/", releases.data_sheet, name="release-sheet"),
]
