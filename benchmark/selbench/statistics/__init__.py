"""Intervals and tests, as functions of plain numbers."""
