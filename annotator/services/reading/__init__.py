"""Queuing reports, seating readers, and saving the readings that make gold."""
