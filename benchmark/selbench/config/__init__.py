"""All that knows Hydra: from the words of a command line to plain settings."""
