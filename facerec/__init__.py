"""This is facerec, a face-recognition lab with alignment, eigenfaces and five other recognisers."""

import lazy_loader

# The names are listed in __init__.pyi. Each loads on first use, so that importing is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
