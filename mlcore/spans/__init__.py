"""Entities: finding them in a report, and linking them to a terminology's codes."""
