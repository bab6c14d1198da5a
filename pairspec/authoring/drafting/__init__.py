"""What a model is asked to write for a spec, and what is made of its reply."""
