"""The transformer learner. Its modules load torch."""
