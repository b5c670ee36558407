"""How common each label is in the archive."""
