"""Hold what a browser tab keeps between runs, and what one run of a page works on."""
