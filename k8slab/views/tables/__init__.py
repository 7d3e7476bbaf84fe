"""The tables, one file for a topic. Each registers itself with `rows` for a type of result."""
