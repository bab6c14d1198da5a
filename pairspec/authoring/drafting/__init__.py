"""Asking a model to write pairs for a spec, and checking what it writes."""
