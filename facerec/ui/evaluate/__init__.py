"""Show the Evaluate page."""
