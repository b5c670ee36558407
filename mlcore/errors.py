class Refusal(Exception):
    """Bad input. The message gives the cause and the remedy, and never quotes a report."""
