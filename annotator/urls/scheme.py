from django.urls import path

from annotator.views import scheme

urlpatterns = [
    path("scheme/", scheme.tree, name="scheme"),
    path("scheme/labels/<str:key>/", scheme.label, name="scheme-label"),
]
