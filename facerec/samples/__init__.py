"""Draw the sample."""
