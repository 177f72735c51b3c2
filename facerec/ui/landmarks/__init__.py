"""The Landmarks page."""
