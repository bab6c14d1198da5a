"""Changing specs and items files in place."""
