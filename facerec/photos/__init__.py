"""Take files to photos with their names and their given points."""
