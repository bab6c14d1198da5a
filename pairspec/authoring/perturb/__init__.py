"""Edits that must not change the answer."""
