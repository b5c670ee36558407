"""The REST API. Like the views, it checks access, parses, and calls a service."""
