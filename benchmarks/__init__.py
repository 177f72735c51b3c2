"""Take the measurements behind docs/benchmarks.md. Run `make bench`."""
