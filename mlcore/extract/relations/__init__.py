"""Relations between entities, learned from gold whichever tagger finds the entities."""
