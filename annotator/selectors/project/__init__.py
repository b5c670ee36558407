"""Projects, their people and the demo."""
