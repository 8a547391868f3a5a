"""Splits a turn into tagged pieces, for the rules to read and a model's reading to be held to."""
