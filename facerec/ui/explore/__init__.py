"""Show the tabs of the Explore page."""
