"""What both tools need: requests, settings, deadlines, models, dates and market data."""
