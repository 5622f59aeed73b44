"""The types that the framework and its plugins exchange."""
