"""What waits for a reader, what they are shown, and which readings count."""
