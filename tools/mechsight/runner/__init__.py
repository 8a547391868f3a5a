"""A Mech without the chain: requests in, deliveries out."""
