"""The readers of a question. Each yields the same Action, made of the user's own phrases."""
