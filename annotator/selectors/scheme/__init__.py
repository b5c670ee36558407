"""Storing, editing and trying out a project's scheme."""
