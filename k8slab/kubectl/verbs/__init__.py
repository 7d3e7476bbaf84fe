"""One file for each family of verbs. A function that is marked with `@verb` is found without being listed."""
