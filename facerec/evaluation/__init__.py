"""Splits, metrics, accuracy against k, calibration."""
