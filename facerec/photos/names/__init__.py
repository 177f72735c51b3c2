"""Work out who is in each photo from the paths, and keep people's names tidy."""
