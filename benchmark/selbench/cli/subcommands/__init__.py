"""The commands that have a name. Each module has `run(call)`, and its docstring is its help."""

NAMES = ("study", "reproduce", "audit", "describe", "report", "splits", "plugins")
