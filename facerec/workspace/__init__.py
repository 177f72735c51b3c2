"""The stored gallery, its export, and who may open it."""
