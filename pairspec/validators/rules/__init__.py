"""One file for each kind of rule. A function decorated with `@rule` is all that a new rule needs."""
