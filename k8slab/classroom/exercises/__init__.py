"""The exercises, one file for a chapter. Each is a function from dice to a problem, and the model supplies its answer.

One seed always gives the same problem, so the order in which an exercise rolls its dice matters.
"""
