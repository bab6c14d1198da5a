"""What a person should settle, and their decisions."""
