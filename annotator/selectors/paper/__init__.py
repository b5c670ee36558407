"""The draft of a paper's methods and results."""
