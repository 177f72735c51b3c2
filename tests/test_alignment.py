import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facerec import FacerecError, fit_affine, fit_template
from facerec.alignment.affine import apply_affine, fit_similarity
from facerec.alignment.landmarks import ANCHORS_XY
from facerec.alignment.plausibility import why_no_face
from facerec.faces.cropper import Cropper
from facerec.faces.crops import Crop, CropKind
from facerec.faces.detector import main_face
from facerec.faces.review import review_doubts
from facerec.photos.photo import Photo, as_points
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.samples.drawn import drawn_photos
from tests.helpers import POINTS, large_scene, saved

seeds = st.integers(0, 10_000)
_, PIXELS, POINTS_XY = next(drawn_photos(1, 1))


def aligned(content, points_xy, kind="template"):
    cropper = Cropper(Crop(CropKind(kind), (104, 104) if kind == "head" else (64, 64)))
    return cropper.face(DecodedPhoto(content), as_points(points_xy)).astype(float)


@given(seeds)
def test_a_known_transform_is_recovered(seed):
    random = np.random.default_rng(seed)
    matrix, source = random.normal(0, 3, (2, 3)), random.uniform(0, 4000, (5, 2))
    assert fit_affine(source, apply_affine(matrix, source)) == pytest.approx(matrix, abs=1e-7)


@given(seeds)
def test_nudging_the_fit_makes_it_worse(seed):
    random = np.random.default_rng(seed)
    source, target = random.uniform(0, 100, (2, 5, 2))
    best = fit_affine(source, target)
    errors = [
        np.sum((apply_affine(m, source) - target) ** 2)
        for m in (best, best + random.normal(0, 1e-3, (2, 3)))
    ]
    assert errors[0] < errors[1]


def test_a_similarity_ignores_points_without_weight():
    matrix = np.array([[0.8, -0.3, 5], [0.3, 0.8, -2]])
    target = apply_affine(matrix, ANCHORS_XY)
    target[2] += 40
    assert fit_similarity(ANCHORS_XY, target, np.array([1.0, 1, 0, 1, 1])) == pytest.approx(matrix)


@pytest.mark.parametrize("points", [[[i, 2 * i] for i in range(5)], [[3, 3]] * 5])
def test_points_on_one_line_are_refused(points):
    with pytest.raises(FacerecError, match="one line"):
        fit_affine(points, ANCHORS_XY)


@given(seeds)
def test_the_template_is_the_common_shape_pinned_to_the_anchors(seed):
    random = np.random.default_rng(seed)
    shape = np.array(POINTS) + random.normal(0, 2, (5, 2))
    poses = np.eye(2, 3) * random.uniform(1, 30) + random.normal(0, 0.1, (8, 2, 3))
    template = fit_template(apply_affine(poses, shape))
    assert template.points_xy == pytest.approx(
        apply_affine(fit_affine(shape, ANCHORS_XY), shape), abs=0.2
    )
    assert template.iterations <= 3
    assert template.moves_px[-1] < 1


@pytest.mark.parametrize("order", [[1, 0, 2, 3, 4], [0, 1, 2, 4, 3], [1, 0, 2, 4, 3]])
@pytest.mark.parametrize("kind", ["template", "head"])
def test_the_other_left_right_order_gives_the_same_face(order, kind):
    assert (
        aligned(saved(PIXELS), POINTS_XY[order], kind) == aligned(saved(PIXELS), POINTS_XY, kind)
    ).all()


def test_points_land_on_the_anchors_to_a_fraction_of_a_pixel():
    points_xy = ANCHORS_XY * 9 + (700, 400)
    y, x = np.indices((1500, 2000))
    blob = 255 * np.exp(-((x - points_xy[2, 0]) ** 2 + (y - points_xy[2, 1]) ** 2) / 800)
    face = aligned(saved(blob.astype(np.uint8), "JPEG", quality=95), points_xy)
    centre = [(face * axis).sum() / face.sum() for axis in np.indices((64, 64))[::-1]]
    assert centre == pytest.approx(ANCHORS_XY[2], abs=0.1)


@pytest.mark.parametrize("kind", ["template", "head"])
def test_twelve_megapixels_and_a_small_copy_give_the_same_face(kind):
    scene, points_xy = large_scene()
    stripes = 30 * (np.arange(4000) % 7 < 3.5)[:, None]  # these would alias
    scene = Image.fromarray((np.asarray(scene) * 0.85 + stripes).astype(np.uint8))
    small = scene.resize((320, 240), Image.Resampling.LANCZOS)
    gap = aligned(saved(scene, "JPEG"), points_xy, kind) - aligned(
        saved(small), (points_xy + 0.5) * 0.08 - 0.5, kind
    )
    assert abs(gap).mean() < 2.5


@pytest.mark.parametrize(
    ("point", "moved_to", "reason"),
    [
        (3, [40, 45], "above an eye"),
        (2, [60, 45], "nose is above"),
        (1, [42, 58], "one spot"),
        (2, [60, 120], "below the mouth"),
    ],
)
def test_clicking_mistakes_are_named(point, moved_to, reason):
    points = np.array(POINTS, float)
    points[point] = moved_to
    assert reason in why_no_face(points)


def test_turned_and_tilted_heads_are_not_doubted():
    side_view = [[60, 58], [80, 57], [88, 82], [62, 104], [78, 103]]
    drawn = [points for _, _, points in drawn_photos(8, 5)]
    assert set(map(why_no_face, [side_view, *drawn])) == {None}


def test_the_detector_gives_a_second_opinion():
    photo = Photo(1, "a.jpg", "a", 400, 400, "", "", 0, as_points(POINTS), "clicked")
    near, far = (
        photo._replace(detected=(as_points(np.add(POINTS, shift)),), face=0) for shift in (3, 60)
    )
    assert review_doubts([photo, near, far]) == [
        None,
        None,
        "the detector puts a point somewhere else",
    ]


def test_only_a_clearly_largest_face_is_taken():
    face = np.array(POINTS, float)
    assert [main_face(faces) for faces in ([], [face], [face, face / 2], [face, face / 4])] == [
        None,
        0,
        None,
        0,
    ]


@pytest.mark.parametrize("zoom", [10, 1])
def test_faces_large_and_small_are_found_in_twelve_megapixels(detector, zoom):
    scene, points_xy = large_scene(zoom=zoom)
    (found,) = detector.detect(DecodedPhoto(saved(scene, "JPEG")))
    assert np.linalg.norm(found - points_xy, axis=1).max() < 10 * zoom


def test_real_faces_are_found_turned_and_tiny(detector, london):
    image = Image.open(london / "001_03.jpg")
    scene = Image.new("RGB", (4000, 3000), "grey")
    scene.paste(image.resize((80, 80)), (2200, 1000))
    for changed in (image.rotate(30), image.rotate(-30), scene):
        assert len(detector.detect(DecodedPhoto(saved(changed, "JPEG")))) == 1
