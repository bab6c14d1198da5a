"""Finding the pairs that need a person's review, and applying their decisions."""
