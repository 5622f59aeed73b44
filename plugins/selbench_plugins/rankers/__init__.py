"""Feature rankers, for top_k and the entropy selectors."""
