"""The figures, by subject. Each registers itself for a type of result."""
