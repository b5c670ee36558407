"""What exports and releases hold."""
