"""Readers: each gets the cells out of one form of file."""
