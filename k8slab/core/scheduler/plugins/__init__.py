"""One scheduler rule in each file, under its upstream name."""
