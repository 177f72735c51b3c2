"""List the recognisers. Each loads on first use."""

from functools import cache
from pkgutil import resolve_name

from facerec.methods.recogniser import Recogniser
from facerec.options import Option, options_of

AUTO = "auto"  # the first that can run on the photos
# name -> "module:class", in the order in which "auto" tries them.
METHODS = {
    "network": "facerec.methods.network:Network",
    "gabor": "facerec.methods.gabor:GaborFaces",
    "eigenfaces": "facerec.methods.eigenfaces:Eigenfaces",
    "fisherfaces": "facerec.methods.fisherfaces:Fisherfaces",
    "lbph": "facerec.methods.lbph:LBPH",
    "dlib": "facerec.methods.dlib_network:DlibNetwork",
}
_resolved = cache(resolve_name)


def method_class(name: str) -> type[Recogniser]:
    return _resolved(METHODS[name])


def method_options() -> dict[str, tuple[str, Option]]:
    """Give every method's options by name, each with the method that it belongs to."""
    return {
        option.name: (method, option)
        for method in METHODS
        for option in options_of(method_class(method))
    }
