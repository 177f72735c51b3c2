"""Decide who may open what, and look after visitors' data and long jobs."""
