"""De-identifying, withdrawing a patient, and the audit log."""
