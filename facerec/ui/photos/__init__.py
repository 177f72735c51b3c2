"""Show the Photos page."""
