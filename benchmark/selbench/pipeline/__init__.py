"""A method, from training rows to a fitted model, and the fold that tests it."""
