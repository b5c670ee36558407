from django import template

from annotator.selectors.export import figure_text

register = template.Library()
for function in (figure_text.f1, figure_text.percent, figure_text.points, figure_text.seconds):
    register.filter(function.__name__, function)
