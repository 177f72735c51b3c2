"""Measurements behind docs/benchmarks.md. Run `make bench`."""
