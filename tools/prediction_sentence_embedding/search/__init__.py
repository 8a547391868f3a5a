"""Search: web services, or a folder of saved pages."""
