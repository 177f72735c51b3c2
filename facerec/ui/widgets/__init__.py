"""Provide the pieces that several pages use."""
