"""What hospital systems send. Each reader imports its library only when it meets such a file."""
