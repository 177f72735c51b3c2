"""Take a photo to its points, its crops and their features, and keep what was made."""
