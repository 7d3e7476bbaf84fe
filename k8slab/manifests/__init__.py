"""Input: YAML and JSON to objects and back, with the file and line of every mistake."""
