"""From settings to checked experiments, with a key for each piece of work."""
