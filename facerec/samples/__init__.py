"""The generated sample and the downloads."""
