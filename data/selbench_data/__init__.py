"""Data sets with their credits, and published figures."""
