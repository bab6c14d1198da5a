"""Specs: their schema, the generator, position balancing, drafting and the bundled suite."""
