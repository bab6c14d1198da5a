"""Items and pairs: their types, their files, and the edit between two halves."""
