"""The recognisers, one to a file, on one PCA and one ranking."""
