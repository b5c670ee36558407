"""The queue, its readers and the gold that they make."""
