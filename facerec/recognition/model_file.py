"""Save and load a model as a zip of one JSON document and some arrays. Nothing is pickled."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import IO, Any

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError
from facerec.evaluation.calibration import Calibration
from facerec.evaluation.impostors import Impostors, measure_impostors
from facerec.faces.cropper import Cropper
from facerec.faces.crops import Crop, CropKind
from facerec.methods import METHODS
from facerec.methods.network import Network
from facerec.methods.own_network import OwnNetwork
from facerec.methods.recogniser import Recogniser
from facerec.networks.assets import RESNET
from facerec.photos.photo import MAX_CROP_SIDE, as_points
from facerec.settings import Settings
from facerec.training.trained import GalleryPhoto, TrainedModel
from facerec.training.typical import TypicalFace

FORMAT = 2
ENDING = ".facerec"
_DOCUMENT = "facerec-model.json"


class _Unsupported(FacerecError):
    pass


def is_model_file(path: str | os.PathLike[str]) -> bool:
    """Tell a model by its ending or its content, so that a damaged one is still called a model."""
    if not os.path.isfile(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return _DOCUMENT in archive.namelist() or Path(path).suffix == ENDING
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return Path(path).suffix == ENDING


def write_model(model: TrainedModel, target: IO[bytes]) -> None:
    crop, typical, given = (
        model.cropper.crop,
        model.typical_face(),
        model.given_points(),
    )
    arrays = {f"recogniser/{k}": v for k, v in model.recogniser.trained_arrays().items()}
    document: dict[str, Any] = {
        "format": FORMAT,
        "settings": model.settings.without_paths().as_dict(),
        "parameters": model.recogniser.get_params(),
        "crop": {"kind": crop.kind, "shape": crop.shape, "colour": crop.colour},
        "features": _features_recipe(model.recogniser),
        "template": model.cropper.template,
        "gallery": [photo._asdict() for photo in model.gallery],
        "given_points": given,
        "typical_face": typical
        and {
            "least_likeness": typical.least_likeness,
            "points": typical.points,
            "steady": typical.steady,
        },
    }
    if isinstance(model.recogniser, OwnNetwork):
        document["parameters"]["model"] = os.path.abspath(model.settings.model)
    if typical:
        arrays["typical_face"] = typical.pattern
    if isinstance(calibration := model.calibration(), Calibration):
        arrays |= {f"calibration/{name}": array for name, array in calibration.arrays().items()}
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(_DOCUMENT, json.dumps(document))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_model(path: Path, network: str | None = None) -> TrainedModel:
    """Read a model. One that was trained with the user's own network may be told where that is."""
    if not os.path.isfile(path):
        raise FacerecError(f"{path} is not a file.")
    try:
        with zipfile.ZipFile(path) as archive:
            if _DOCUMENT not in archive.namelist():
                raise _Unsupported("is not a facerec model")
            # Nothing in a model is compressed, so it takes no more memory than disk.
            if sum(member.file_size for member in archive.infolist()) > 4 * path.stat().st_size:
                raise ValueError("its parts are too large")
            document = json.loads(archive.read(_DOCUMENT))
            if document["format"] == 1:
                _migrate_from_format_1(document)
            if document["format"] > FORMAT or document["settings"]["method"] not in METHODS:
                raise _Unsupported("was saved by a newer facerec; upgrade to load it")
            arrays = {
                name.removesuffix(".npy"): np.load(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
                if name.endswith(".npy")
            }
        if "model" in document["parameters"]:
            found = _own_network_of(document, path, network)
            document["settings"]["model"] = document["parameters"]["model"] = found
        model = _restored(document, arrays)
    except _Unsupported as problem:
        raise FacerecError(f"{path} {problem}.") from None
    except Exception as error:  # zip, JSON and NumPy each have their own
        raise FacerecError(f"{path} is damaged, or is not a facerec model ({error}).") from error
    if asset := model.recogniser.asset:
        asset.obtain(download=True)
    return model


def _features_recipe(recogniser: Recogniser) -> dict[str, Any] | None:
    """Say which network and which recipe make a method's embeddings, if it has any."""
    recipe = f"{recogniser.stored_features}, {recogniser.crop.kind} {recogniser.crop.version}"
    if isinstance(recogniser, OwnNetwork):
        return {"sha256": recogniser.network.sha256, "recipe": recipe}
    if not (asset := recogniser.asset):
        return None
    return {"network": asset.file_name, "sha256": asset.sha256, "recipe": recipe}


def _own_network_of(document: dict[str, Any], model_path: Path, given: str | None) -> str:
    """Find the network of a model: where the user says, beside the model, or where it was."""
    trained_with = document["parameters"]["model"]
    name = PureWindowsPath(trained_with).name  # this takes either kind of slash
    for path in [given] if given else [str(model_path.with_name(name)), trained_with]:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if (
                    hashlib.file_digest(file, "sha256").hexdigest()
                    == document["features"]["sha256"]
                ):
                    return path
    raise _Unsupported(
        f"was trained with the network {name}. Put that very file beside it, or name it in --model"
    )


def _migrate_from_format_1(document: dict[str, Any]) -> None:
    """Bring format 1 up to date. Its "network" was dlib's, and it recorded no recipe."""
    document["features"] = None
    if document["settings"]["method"] == "network":
        document["settings"]["method"] = "dlib"
        document["features"] = {
            "network": RESNET.file_name,
            "sha256": RESNET.sha256,
            "recipe": "dlib 3, face 2",
        }


def _restored(document: dict[str, Any], arrays: Mapping[str, Array]) -> TrainedModel:
    def under(folder: str) -> dict[str, Array]:
        return {k.removeprefix(folder): v for k, v in arrays.items() if k.startswith(folder)}

    settings, crop, typical = (
        Settings(**document["settings"]),
        document["crop"],
        document["typical_face"],
    )
    height, width = crop["shape"]
    if not 0 < min(height, width) <= max(height, width) <= 4 * MAX_CROP_SIDE:
        raise ValueError("its crop has no possible size")
    cropper = Cropper(
        Crop(CropKind(crop["kind"]), (height, width), crop["colour"]),
        document["template"] and as_points(document["template"]),
    )
    gallery = tuple(GalleryPhoto(**photo) for photo in document["gallery"])
    recogniser = settings.method_class(settings.method)(**document["parameters"])
    if document["features"] != _features_recipe(recogniser):
        raise _Unsupported(
            "holds embeddings from a network or a recipe that this facerec does not have; upgrade "
            "to load it, or train it again"
        )
    recogniser.restore(under("recogniser/"), [photo.person for photo in gallery])
    if recogniser.face_shape_ != cropper.crop.array_shape:
        raise ValueError("its crop and its recogniser differ in size")
    given = {digest: as_points(xy) for digest, xy in document["given_points"].items()}
    if typical:
        points = typical["points"] and as_points(typical["points"])
        typical = TypicalFace(
            arrays["typical_face"], typical["least_likeness"], points, typical["steady"]
        )
    calibration: Calibration | Impostors | None = None
    if isinstance(recogniser, Network):
        calibration = measure_impostors(recogniser.embeddings_, recogniser.codes_)
    elif under("calibration/"):
        calibration = Calibration.from_arrays(under("calibration/"))
    parts = lambda: calibration, lambda: typical, lambda: given
    return TrainedModel(settings, cropper, recogniser, gallery, *parts)
