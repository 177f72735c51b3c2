"""Train a recogniser on a collection of photos, under some settings."""
