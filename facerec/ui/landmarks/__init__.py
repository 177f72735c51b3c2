"""Show the Landmarks page."""
