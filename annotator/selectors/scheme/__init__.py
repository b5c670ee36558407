"""What a scheme's versions differ in, the answers that rest on it, and its terminologies."""
