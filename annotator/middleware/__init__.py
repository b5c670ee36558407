"""What holds for every request, whatever its view."""
