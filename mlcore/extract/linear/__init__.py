"""The tagger that needs no torch. It is the default, and the neural taggers work beside it."""
