"""Writing pairs: drafting, perturbing, hunting for failures, reviewing, and editing users' files."""
