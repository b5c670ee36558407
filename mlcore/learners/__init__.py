"""Only `mlcore.learners.model`, which programs import."""
