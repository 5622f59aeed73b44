"""From settings to keyed tasks."""
