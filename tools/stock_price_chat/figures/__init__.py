"""From a query and prices to figures."""
