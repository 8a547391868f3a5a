"""The live web: search services, and the guarded fetcher."""
