"""How far readers agree with each other, and with a suggestion."""

from mlcore.agreement.coefficients import MISSING, Agreement, measure_agreement
from mlcore.agreement.shares import Estimate, difference, share

__all__ = ["MISSING", "Agreement", "Estimate", "difference", "measure_agreement", "share"]
