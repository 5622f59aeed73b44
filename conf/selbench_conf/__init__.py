"""Hydra configs, presets and paper files."""
