"""One fold: prepare, select, fit, predict."""
