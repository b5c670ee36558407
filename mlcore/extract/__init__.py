"""Finding entities in a report."""
