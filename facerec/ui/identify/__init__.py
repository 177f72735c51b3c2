"""Show the Identify page."""
