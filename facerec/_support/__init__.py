"""Plumbing that knows nothing of faces."""
