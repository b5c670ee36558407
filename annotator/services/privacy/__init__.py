"""De-identifying, withdrawing a patient, the audit log, and single sign-on."""
