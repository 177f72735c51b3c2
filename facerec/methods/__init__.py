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
_OWN_NETWORK = "facerec.methods.own_network:OwnNetwork"
_resolved = cache(resolve_name)


def method_class(name: str, model: str | None = None) -> type[Recogniser]:
    """Give a method's class. With the user's own `model`, that is what "network" means."""
    return _resolved(_OWN_NETWORK if model and name == "network" else METHODS[name])


def method_classes() -> list[tuple[str, type[Recogniser]]]:
    """Give every class with its method's name."""
    return [*((name, method_class(name)) for name in METHODS), ("network", _resolved(_OWN_NETWORK))]


def method_options() -> dict[str, tuple[str | None, Option]]:
    """Give the methods' options by name, each with its method, or with None if all have it."""
    own: dict[str, tuple[str | None, Option]] = {
        option.name: (method, option)
        for method, recogniser in method_classes()
        for option in options_of(recogniser)
    }
    return own | {option.name: (None, option) for option in options_of(Recogniser)}
