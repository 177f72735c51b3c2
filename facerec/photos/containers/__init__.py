"""List the files in folders, uploads, archives and files of arrays."""
