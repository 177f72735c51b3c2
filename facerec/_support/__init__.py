"""Provide the plumbing that knows nothing of faces."""
