"""Asking models: prompt variants, adapters, the scheduler, the store and prices."""
