"""The command line, the local runner and the packager."""
