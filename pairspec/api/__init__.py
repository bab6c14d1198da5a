"""What the commands do, as functions. `pairspec` re-exports the public ones."""
