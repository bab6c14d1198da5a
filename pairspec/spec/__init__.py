"""Specs: their schema, generating items from them, and the bundled suites."""
