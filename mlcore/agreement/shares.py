from math import hypot

from mlcore.evaluation import Estimate


def difference(first: Estimate, second: Estimate) -> Estimate:
    """One share less another, independent one, with Newcombe's interval from their Wilson intervals."""
    value = first.value - second.value
    return Estimate(
        value,
        value - hypot(first.value - first.low, second.high - second.value),
        value + hypot(first.high - first.value, second.value - second.low),
    )
