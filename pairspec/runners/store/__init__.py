"""Every call and its reply, and the runs that they answered, in SQLite."""
