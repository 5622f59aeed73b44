"""Results as tables, text and charts, independent of the output format."""
