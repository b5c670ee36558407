"""A real language model on this machine, and how well it labels."""
