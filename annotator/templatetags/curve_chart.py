"""The geometry of the learning curve."""

import math
from collections.abc import Sequence
from typing import Any

from django import template

from annotator.selectors.evaluation.learning_curve import Point

register = template.Library()

WIDTH, HEIGHT = 1000, 340
LEFT, RIGHT, TOP, BOTTOM = 50, 975, 12, 295
_MOST_STEPS = 6


@register.inclusion_tag("evaluation/_curve_chart.html")
def curve_chart(points: Sequence[Point], measure: str) -> dict[str, Any]:
    ordered = sorted(points, key=lambda point: point.readings)
    drawn = [(p.readings, p.f1.model, p.f1.rules) for p in ordered if p.f1.model and p.f1.rules]
    if not drawn:
        return {}
    across = _ticks(0, max(drawn[-1][0], 10))
    lowest = min(min(model.low, rules.value) for _, model, rules in drawn)
    up = _ticks(min(lowest, 0.95), 1)

    def x(readings: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * readings / across[-1])

    def y(f1: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (f1 - up[0]) / (1 - up[0]))

    return {
        "measure": measure,
        "frame": {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "bottom": BOTTOM},
        "across": [(x(tick), round(tick)) for tick in across],
        "up": [(y(tick), tick) for tick in up],
        "series": [
            ("rules", [(x(readings), y(rules.value)) for readings, _, rules in drawn]),
            ("model", [(x(readings), y(model.value)) for readings, model, _ in drawn]),
        ],
        "band": [(x(readings), y(model.high)) for readings, model, _ in drawn]
        + [(x(readings), y(model.low)) for readings, model, _ in reversed(drawn)],
        "first": drawn[0],
        "last": drawn[-1],
    }


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the range."""
    unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) <= _MOST_STEPS)
    return [step * n for n in range(math.floor(low / step), math.ceil(round(high / step, 6)) + 1)]
