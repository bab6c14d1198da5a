"""Timings of `pairs`, beside its peers and its own targets. Run `python -m benchmarks --help`."""
