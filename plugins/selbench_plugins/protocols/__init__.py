"""Ways to split rows: for testing, and within the training rows."""
