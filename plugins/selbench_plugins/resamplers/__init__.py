"""Ways to even out the classes of training rows, through imbalanced-learn."""
