"""Finished folds on disk."""
