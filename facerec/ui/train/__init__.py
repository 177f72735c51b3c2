"""Show the Train page."""
