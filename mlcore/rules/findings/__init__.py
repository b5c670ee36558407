"""The rules that propose findings with their details, and read numbers."""

from mlcore.rules.findings.report import DetailRules as DetailRules
