"""Other people's tables and data sets, as items."""
