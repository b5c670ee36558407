"""The scale of a plot."""

import math

_MOST_STEPS = 6


def ticks(low: float, high: float) -> list[float]:
    """Round numbers that enclose the range."""
    unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) <= _MOST_STEPS)
    return [step * n for n in range(math.floor(low / step), math.ceil(round(high / step, 6)) + 1)]
