"""What is configured, whether it works, and how to mend it."""
