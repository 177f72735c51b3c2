import dataclasses
import io
import tracemalloc
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
from PIL import Image

from facerec import Lab, Settings
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.networks.assets import SFACE
from facerec.photos.collection import Collection
from facerec.photos.containers.sources import list_uploads
from facerec.photos.importer import read_listing
from facerec.samples.drawn import drawn_photos
from facerec.workspace import edits
from facerec.workspace.adding import add_import
from facerec.workspace.store import Workspace

INPUTS = Path(__file__).parent / "inputs"
POINTS = [[41, 58], [79, 57], [61, 82], [46, 104], [75, 103]]
AWKWARD_NAMES = [
    "José",
    "李雷",
    "O'Brien",
    "007",
    "NA",
    "**x**",
    ":red[x]",
    "<b>x</b>",
    "=1+1",
    "a/b",
]
ORL_ROW = {
    1: 16,
    2: 44,
    3: 71,
    5: 97,
    10: 113,
    20: 115,
    30: 115,
    50: 115,
    100: 115,
    200: 114,
    279: 114,
}
ORL_EIGENVALUES = ["2937036.1", "2041529.4", "1135849.1", "899904.2", "800147.4"]


def write_files(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def saved(image, file_format="PNG", **options):
    buffer = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(
        buffer, file_format, **options
    )
    return buffer.getvalue()


def noise(seed, shape=(150, 120)):
    return saved(np.random.default_rng(seed).integers(0, 256, shape, np.uint8))


def read(files, limits=OWNER_LIMITS):
    return read_listing(list_uploads(files.items(), limits))


def load(files, **options):
    return load_photos(list_uploads(files.items(), OWNER_LIMITS), **options)


def lab_of(files, **settings):
    loaded = load(files, settings=Settings(**settings))
    return Lab(Collection(loaded.found.photos), loaded, Settings(**settings))


def workspace_of(path, files):
    workspace = Workspace.create(path, "Test")
    add_import(workspace, load(files))
    return workspace


def large_scene(seed=0, zoom=10):
    """A drawn face in a 4000×3000 photo, and its points."""
    _, pixels, points_xy = next(drawn_photos(1, 1, seed))
    scene = Image.new("RGB", (4000, 3000), (120, 130, 140))
    scene.paste(Image.fromarray(pixels).resize((200 * zoom, 250 * zoom)), (1300, 200))
    return scene, (points_xy + 0.5) * zoom - 0.5 + (1300, 200)


def clustered_faces(seed, counts, shape=(20, 24), spread=8):
    """Each person is a random pattern, and each photo that pattern with noise."""
    random = np.random.default_rng(seed)
    people = np.repeat(np.arange(len(counts)), counts)
    patterns = random.uniform(40, 215, (len(counts), *shape))
    faces = patterns[people] + random.normal(0, spread, (len(people), *shape))
    return faces.clip(0, 255).astype(np.uint8), people


def rename(workspace, old, new):
    edits.rename_person(workspace, edits.people_in(workspace)[old], new)


def some_of(lab, kept, **changes):
    """The lab with those of its photos that `kept` gives back, perhaps changed."""
    photos = filter(None, map(kept, lab.collection.photos))
    return dataclasses.replace(lab.using(**changes), collection=Collection(photos))


def sface_for_opencv(folder):
    """Write the maker's file as OpenCV takes it, which is without the weights among its inputs."""
    model = onnx.load(SFACE.find())
    for weights in [each for each in model.graph.input if each.name != "data"]:
        model.graph.input.remove(weights)
    onnx.save(model, folder / "sface.onnx")
    return folder / "sface.onnx"


def b_cubed(groups, people):
    together, same = (np.equal.outer(each, each) for each in (groups, people))
    precision, recall = (((together & same).sum(1) / e.sum(1)).mean() for e in (together, same))
    return 2 * precision * recall / (precision + recall)


def phone_pile(paths):
    """Shuffled and named as by a phone: the files, and the folder that each came from."""
    order = np.random.default_rng(0).permutation(len(paths))
    named = {f"IMG_{number:04}.jpg": paths[at] for number, at in enumerate(order)}
    return {n: p.read_bytes() for n, p in named.items()}, {
        n: p.parent.name for n, p in named.items()
    }


@contextmanager
def peak_memory():
    """Yields a function that gives the most bytes that were in use within the block."""
    peaks = []
    tracemalloc.start()
    try:
        yield lambda: peaks[0]
    finally:
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
