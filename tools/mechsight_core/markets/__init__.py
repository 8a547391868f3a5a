"""Listings, their prices and their trading days."""
