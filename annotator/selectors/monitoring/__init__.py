"""How the archive drifts from what the current model has learned."""
