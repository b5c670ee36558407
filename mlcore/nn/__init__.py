"""What every neural network here shares. Its modules load torch."""
