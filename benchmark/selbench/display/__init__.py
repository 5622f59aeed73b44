"""The tables, text and charts that several commands share, in no particular format."""
