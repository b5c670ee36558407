"""What leaves a project: exports and releases."""
