"""From a collection of photos and some settings to a trained identifier and its results."""
