"""One module for each kind of model, named as `-m` spells it. Each defines `ADAPTER`."""
