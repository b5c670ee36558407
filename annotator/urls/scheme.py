from django.urls import path

from annotator.views import scheme, scheme_editing, term_trials

urlpatterns = [
    path("scheme/", scheme.tree, name="scheme"),
    path("scheme/assess/", scheme.assess, name="scheme-assess"),
    path("scheme/versions/", scheme.versions, name="scheme-versions"),
    path("scheme/versions/<int:number>.yaml", scheme.download, name="scheme-download"),
    path("scheme/add/", scheme_editing.label, name="scheme-add"),
    path("scheme/labels/<str:key>/", scheme_editing.label, name="scheme-label"),
    path("scheme/labels/<str:key>/remove/", scheme_editing.remove, name="scheme-remove"),
    path("scheme/add-entity/", scheme_editing.span_type, name="scheme-span-add"),
    path("scheme/entities/<str:key>/", scheme_editing.span_type, name="scheme-span"),
    path("scheme/entities/<str:key>/remove/", scheme_editing.remove_span_type, name="scheme-span-remove"),
    path("scheme/mark/", scheme.mark, name="scheme-mark"),
    path("scheme/terminology/", scheme.terminology, name="scheme-terminology"),
    path("scheme/options/", scheme_editing.options, name="scheme-options"),
    path("scheme/upload/", scheme_editing.upload, name="scheme-upload"),
    path("scheme/trials/<uuid:job_id>/", term_trials.detail, name="scheme-trial"),
]
