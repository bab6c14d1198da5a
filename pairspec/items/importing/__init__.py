"""Importing labelled tables and data sets as items."""
