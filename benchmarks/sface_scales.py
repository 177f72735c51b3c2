"""Measure the scales with which SFace runs in 8 bits, and write them into the package.

    FACEREC_ASSETS=/path/to/data python -m benchmarks.sface_scales

A channel's scale lets a byte hold the largest value that the channel takes on a sample of faces.
The sample is LFW photos of people who are in none of the benchmarks' groups. No names are used.
"""

import zipfile

import cv2
import numpy as np

from benchmarks import data
from facerec import Network
from facerec.faces.cropper import Cropper
from facerec.faces.detector import find_detector
from facerec.networks import sface
from facerec.networks.assets import SFACE
from facerec.networks.graph import INPUT, Graph
from facerec.networks.running import open_session
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto

FACES = 120
HEADROOM = 1.1  # other faces give somewhat larger values than the sample does


def sample_faces(random):
    scored = {path.name for path in data.path_of("groups").glob("*/*")}
    with zipfile.ZipFile(data.path_of("lfw-3-folds.zip")) as archive:
        names = [
            name
            for name in sorted(archive.namelist())
            if name.endswith("_0001.jpg") and name.split("/")[-2] not in scored
        ]
        chosen = random.choice(names, FACES, replace=False)
        images = [DecodedPhoto(archive.read(name)) for name in chosen]
    cropper, detector = Cropper(Network.crop), find_detector()
    return np.array([cropper.face(image, as_points(detector.detect(image)[0])) for image in images])


def coloured(grey_face, random):
    """Tint a grey face like skin, with a cast that changes across the picture."""
    logarithms = random.normal([-0.2, 0.03, 0.2], 0.2, (5, 5, 3))
    gammas = np.exp(cv2.resize(logarithms, grey_face.shape[:2], interpolation=cv2.INTER_CUBIC))
    return (255 * (grey_face / 255) ** gammas).astype(np.uint8)


def peaks_graph(weights):
    """Write the network in floats, so that it gives each channel's largest absolute value."""
    graph, peaks = Graph(), []
    centred = graph.node("Sub", graph.as_floats(graph.channels_first(INPUT)), graph.constant(128))
    x = graph.node("Div", centred, graph.constant(128))
    for layer in weights.convolutions:
        parameters = graph.constant(layer.filters), graph.constant(layer.biases)
        x = graph.node("Conv", x, *parameters, **layer.attributes)
        peaks.append(graph.node("ReduceMax", graph.node("Abs", x), axes=[0, 2, 3], keepdims=0))
        x = graph.node("PRelu", x, graph.constant(layer.slopes[:, None, None]))
    return graph.finished(graph.node("Concat", *peaks, axis=0))


def measured_scales():
    random = np.random.default_rng(0)
    grey = sample_faces(random)
    colour = [coloured(face, random) for face in grey]
    dark = [(face * random.uniform(0.1, 0.4)).astype(np.uint8) for face in colour[::3]]
    session = open_session(peaks_graph(sface.read_weights(SFACE.read())))
    peaks = [session.run(None, {INPUT: face[None]})[0] for face in [*colour, *grey[::4], *dark]]
    return (HEADROOM * np.max(peaks, axis=0) / 127).astype(np.float16)


if __name__ == "__main__":
    np.save(sface.SCALES_FILE, measured_scales())
