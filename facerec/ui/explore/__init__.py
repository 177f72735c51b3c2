"""The tabs of the Explore page."""
