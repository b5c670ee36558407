from django.urls import path

from annotator.views import reading

urlpatterns = [
    path("read/", reading.next_report, name="read"),
    path("read/back/", reading.back, name="read-back"),
    path("read/skipped/", reading.restore_skipped, name="read-skipped"),
    path("read/<int:item_id>/", reading.revisit, name="read-item"),
    path("read/<int:item_id>/back/", reading.back, name="read-back"),
    path("read/<int:item_id>/save/", reading.save, name="read-save"),
    path("read/<int:item_id>/confirm/", reading.confirm, name="read-confirm"),
    path("read/<int:item_id>/implied/", reading.implied, name="read-implied"),
    path("read/<int:item_id>/codes/", reading.offer_codes, name="read-codes"),
    path("read/<int:item_id>/skip/", reading.skip, name="read-skip"),
    path("read/<int:item_id>/note/", reading.note, name="read-note"),
    path("readings/", reading.history, name="readings"),
]
