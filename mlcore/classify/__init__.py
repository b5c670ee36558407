"""Report labels from learners that start from the rules and learn their mistakes from gold."""
