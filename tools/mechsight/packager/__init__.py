"""Builds the self-contained packages that a Mech runs."""
