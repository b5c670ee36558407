"""Files of predictions: written by the rules or a model, and set beside a file of gold."""
