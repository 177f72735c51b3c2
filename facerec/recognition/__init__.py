"""Say who is in new photos, compare two faces, and sort faces by person."""
