"""Show the Class page."""
