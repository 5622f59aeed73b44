"""Finding components: the pluggy hooks, and the catalogue that they fill."""
