"""Templates: pairs made from facts and labelled by rules."""
