"""Pages: what they are, and how they are read, cleaned and dated."""
