"""Drafting, reviewing and fixing pairs, in users' own files."""
