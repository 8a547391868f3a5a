"""Polymarket's markets, read through its Gamma API, and the forecast of a whole event."""
