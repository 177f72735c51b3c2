"""Split the photos, score a model, and find what its distances mean."""
