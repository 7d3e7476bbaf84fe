"""A result as a table, a figure or a graph."""
