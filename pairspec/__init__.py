"""Write and run contrastive tests of classifiers."""

__version__ = "0.1.0"
