"""The search for where a model fails."""
