"""Asking models: prompts, providers, the call queue, the store and prices."""
