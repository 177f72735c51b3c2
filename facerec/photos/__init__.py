"""Bytes to photos: decoding, folders and zips, person names, landmark files."""
