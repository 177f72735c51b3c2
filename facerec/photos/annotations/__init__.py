"""Read the text files that come with photos: points, names and tags."""
