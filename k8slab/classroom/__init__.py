"""Exercises, and handing them out and marking them."""
