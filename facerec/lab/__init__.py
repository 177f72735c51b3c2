"""Evaluate a trained model, and run the experiments on it."""
