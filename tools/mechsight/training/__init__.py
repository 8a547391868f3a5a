"""Data, training and evaluation for the stock chat's own model."""
