from django.urls import path

from annotator.views import diagnostics, evaluation

urlpatterns = [
    path("evaluation/", evaluation.overview, name="evaluation"),
    path("evaluation/entities/", evaluation.entities, name="evaluation-entities"),
    path("evaluation/states/", evaluation.states, name="evaluation-states"),
    path("evaluation/curve/", evaluation.curve, name="evaluation-curve"),
    path("evaluation/set/", evaluation.evaluation_set, name="evaluation-set"),
    path("evaluation/set/enlarge/", evaluation.enlarge, name="evaluation-enlarge"),
    path("evaluation/model-card/<int:number>/", evaluation.model_card, name="model-card"),
    path("evaluation/folds/", diagnostics.folds, name="evaluation-folds"),
    path("evaluation/folds/errors/", diagnostics.errors, name="evaluation-errors"),
    path("evaluation/sites/", diagnostics.by_site, name="evaluation-sites"),
    path("evaluation/audit/", diagnostics.automatic, name="evaluation-audit"),
    path("evaluation/terms/", diagnostics.terms, name="evaluation-terms"),
]
