"""Stock answers for people: in the terminal, and as a chart in a browser."""
