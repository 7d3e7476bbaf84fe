"""The exercises, by chapter. Each is a function from dice to a problem, and the model supplies its answer."""
