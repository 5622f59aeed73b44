"""Hydra: from override words to plain settings."""
