"""Store galleries, change them and export them."""
