"""Whatever answers reports without a reader: the rules, the model, and any further voter."""
