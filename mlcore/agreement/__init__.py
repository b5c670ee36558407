"""How far readers agree with each other, and with a suggestion."""

from mlcore.agreement.coefficients import MISSING, Agreement, measure_agreement
from mlcore.agreement.shares import difference

__all__ = ["MISSING", "Agreement", "difference", "measure_agreement"]
