"""Embed and compare faces with SFace alone, which needs no training."""

from facerec.errors import FacerecError
from facerec.evaluation.impostors import NO_GALLERY
from facerec.faces.cropper import Cropper
from facerec.methods.network import Network
from facerec.networks.assets import SFACE
from facerec.photos.single import PhotoSource
from facerec.recognition.identifier import Identifier
from facerec.recognition.verdicts import ComparedFaces, EmbeddedFace
from facerec.settings import Settings


def embed(photo: PhotoSource) -> list[EmbeddedFace]:
    """Give the five points and the embedding of each face in a photo, largest face first."""
    return _identifier().embed(photo)


def compare(first: PhotoSource, second: PhotoSource) -> ComparedFaces:
    """Say whether the main faces of two photos are one person's."""
    return _identifier().compare(first, second)


def _identifier() -> Identifier:
    if not SFACE.obtain(download=True):
        raise FacerecError(f"This needs {SFACE.title}. {SFACE.advice}.")
    return Identifier(
        Settings(method="network"),
        Cropper(Network.crop),
        Network(),
        gallery=(),
        calibration=lambda: NO_GALLERY,
        typical_face=lambda: None,
        given_points=dict,
    )
