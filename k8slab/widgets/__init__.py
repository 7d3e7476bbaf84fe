"""Controls, wired to a view."""
