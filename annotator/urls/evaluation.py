from django.urls import path

from annotator.views import evaluation

urlpatterns = [
    path("evaluation/", evaluation.pending, name="evaluation"),
    path("evaluation/set/", evaluation.pending, name="evaluation-set"),
    path("evaluation/model-card/<int:number>/", evaluation.pending, name="model-card"),
]
