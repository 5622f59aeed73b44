"""Metrics, each for a batch of masks at once."""
