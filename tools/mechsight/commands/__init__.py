"""One module for each `mechsight` command."""
