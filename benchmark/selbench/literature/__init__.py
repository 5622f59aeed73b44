"""Published figures, and papers to reproduce."""
