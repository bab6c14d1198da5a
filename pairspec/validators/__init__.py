"""Lint rules and their findings."""
