"""The `pairs` command: it parses, calls the API and prints."""
