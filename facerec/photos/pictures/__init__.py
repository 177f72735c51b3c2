"""Decode picture files into pixels."""
