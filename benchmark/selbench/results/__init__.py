"""Stored folds gathered into results and comparisons."""
