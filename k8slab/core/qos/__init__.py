"""A pod's class, and its effective requests."""
