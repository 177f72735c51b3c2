"""One key gives one crop, outdated patches go, and the cache counts what it holds."""

from functools import cache, partial

import numpy as np
import pytest

from facerec._support.cache import Memo
from facerec.faces.crops import PORTRAIT, TEXTBOOK_FACE, THUMBNAIL, cut_patch
from facerec.faces.embeddings import SFACE_RECIPE
from facerec.faces.patches import PatchKey
from facerec.photos.photo import as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.queries import query_at
from facerec.samples.drawn import sample_files
from tests.helpers import POINTS, large_scene, saved, workspace_of


@pytest.mark.parametrize("zoom", [2, 4, 10])
@pytest.mark.parametrize("crop", [TEXTBOOK_FACE, SFACE_RECIPE.crop, THUMBNAIL], ids=str)
def test_a_crop_does_not_depend_on_what_was_decoded_before(crop, zoom):
    scene, points_xy = large_scene(zoom=zoom)
    content, points = saved(scene, "JPEG"), as_points(points_xy)
    used = DecodedPhoto(content)
    used.at(1)
    assert cut_patch(used, crop, points) == cut_patch(DecodedPhoto(content), crop, points)


def test_patches_of_an_outdated_recipe_are_dropped(tmp_path):
    workspace = workspace_of(tmp_path / "w.sqlite", sample_files(2, 1))
    photo = workspace.collection().photos[0]

    def keys():
        with workspace.reading() as db:
            return {key for (key,) in db.execute("SELECT key FROM patches")}

    current = keys() | {"1:sface 1:00"}
    with workspace.writing() as db:
        for key in ("1:sface 1:00", "1:sface 0:00", "1:face 150x150 rgb:00", "2:network 2:00"):
            db.execute("INSERT INTO patches VALUES (?, ?, '')", (photo.digest, key))
    new = PatchKey(photo.digest, PORTRAIT, as_points(POINTS))
    workspace.patches([new])
    assert keys() == current | {new.text}


@pytest.mark.parametrize(
    "holding",
    [
        lambda pixels: [query_at(DecodedPhoto(pixels), as_points(POINTS))],
        lambda pixels: cache(lambda: pixels),
        lambda pixels: partial(len, pixels[:1]),
        lambda pixels: {"twice": (pixels, pixels)},
        lambda pixels: {at: row.tobytes() for at, row in enumerate(pixels)},
    ],
)
def test_the_cache_counts_pixels_wherever_a_result_keeps_them(holding):
    pixels, memo = np.zeros((1000, 1000, 3), np.uint8), Memo()
    memo.get("slot", 0, partial(holding, pixels))
    assert memo.cache.size == pytest.approx(pixels.nbytes, rel=0.2)
