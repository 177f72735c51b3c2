"""A face-recognition lab: alignment, eigenfaces and five other recognisers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from facerec.alignment.affine import fit_affine
    from facerec.alignment.template import fit_template
    from facerec.errors import FacerecError
    from facerec.methods.dlib_network import DlibNetwork
    from facerec.methods.eigenfaces import Eigenfaces
    from facerec.methods.fisherfaces import Fisherfaces
    from facerec.methods.gabor import GaborFaces
    from facerec.methods.lbph import LBPH
    from facerec.methods.network import Network
    from facerec.photos.containers.listing import Hints
    from facerec.pipeline.identifier import Identifier
    from facerec.pipeline.lab import Lab
    from facerec.pipeline.loading import read_photos
    from facerec.settings import Settings
    from facerec.workspace.opening import open_workspace

# Loaded on first use, so that `facerec --help` does not wait for NumPy.
_MODULES = {
    "Eigenfaces": "methods.eigenfaces",
    "Fisherfaces": "methods.fisherfaces",
    "LBPH": "methods.lbph",
    "GaborFaces": "methods.gabor",
    "Network": "methods.network",
    "DlibNetwork": "methods.dlib_network",
    "fit_affine": "alignment.affine",
    "fit_template": "alignment.template",
    "read_photos": "pipeline.loading",
    "Hints": "photos.containers.listing",
    "Lab": "pipeline.lab",
    "Identifier": "pipeline.identifier",
    "open_workspace": "workspace.opening",
    "Settings": "settings",
    "FacerecError": "errors",
}
__all__ = [
    "LBPH",
    "DlibNetwork",
    "Eigenfaces",
    "FacerecError",
    "Fisherfaces",
    "GaborFaces",
    "Hints",
    "Identifier",
    "Lab",
    "Network",
    "Settings",
    "fit_affine",
    "fit_template",
    "open_workspace",
    "read_photos",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'facerec' has no attribute {name!r}")
    return getattr(import_module(f"facerec.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
