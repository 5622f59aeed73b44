"""Stored folds gathered into results, with their intervals, tests and comparisons."""
