import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facerec import FacerecError
from facerec.photos.annotations.point_file import parse_points
from tests.helpers import POINTS, noise, read

FLAT = [value for point in POINTS for value in point]
NAMED = [
    f"{p}_{axis}"
    for p in ("lefteye", "righteye", "nose", "leftmouth", "rightmouth")
    for axis in "xy"
]


def lines(pattern):
    return "\n".join(pattern.format(x=x, y=y, n=n) for n, (x, y) in enumerate(POINTS, start=1))


def points_by_path(files):
    found = read(files)
    return {p.path: p.given and np.array(p.given).tolist() for p in found.photos}, found.skipped


@pytest.mark.parametrize(
    "text",
    [
        *map(
            lines,
            [
                "{x},{y}",
                "{n},{x},{y}",
                "{n} {x},{y}",
                "{n}. {x} {y}",
                "P{n}: ({x}|{y})",
                "x={x} y={y}",
            ],
        ),
        *map(
            lines,
            [
                "{x},0 {y},0",
                "{x},0\t{y},0",
                "{x}px {y}px",
                "{x}\n{y}",
                '"{x}","{y}"',
                "{x}-{y}",
                "{x}\u00a0{y}",
            ],
        ),
        "Photo 3, taken 2026-03-04\n" + lines("{x} {y}") + "\nClicked at 10 30",
        "y,x\n" + lines("{y},{x}"),
        "41 79 61 46 75\n58 57 82 104 103",
        "41 79 61 46 75 58 57 82 104 103",
        "41,58; 79,57; 61,82; 46,104; 75,103",
        "[[41, 58], [79, 57], [61, 82], [46, 104], [75, 103]]",
        "nose 61 82\neye 1: 41 58\neye 2: 79 57\nmouth 46 104\nmouth 75 103",
    ],
)
def test_typed_forms(text):
    assert parse_points(text).tolist() == POINTS


@given(
    st.integers(0, 1000),
    st.sampled_from(
        [(" ", "."), (",", "."), (", ", "."), ("\t", "."), (";", ","), ("\t", ","), (" ", ",")]
    ),
    st.sampled_from(["{:.2f}", "{:g}", "{:.7e}"]),
)
def test_written_points_come_back(seed, marks, number):
    separator, decimal = marks
    points = (np.random.default_rng(seed).integers(40, 3000, (5, 2)) / 4).tolist()
    text = "\r\n".join(
        separator.join(number.format(v).replace(".", decimal) for v in xy) for xy in points
    )
    assert parse_points(text).tolist() == points


@given(
    st.lists(
        st.sampled_from(["1", "2", "3", "4", "5", "41", "58.5", "1.2e+02"]),
        min_size=10,
        max_size=10,
    )
    | st.just([str(n) for n in (1, 41, 2, 79, 3, 61, 4, 46, 5, 75)]),
    st.sampled_from([" ", "\t", ",", ", ", ";"]),
)
def test_bare_pairs_are_read_as_they_are_under_a_remark(numbers, separator):
    def outcome(text):
        try:
            return parse_points(text).tolist()
        except FacerecError as problem:
            return str(problem)

    text = "\n".join(separator.join(numbers[at : at + 2]) for at in range(0, 10, 2))
    assert outcome(text) == outcome(f"# clicked\n{text}")


def test_68_points_are_reduced_to_five():
    points = np.random.default_rng(0).integers(10, 99, (68, 2))
    text = "version: 1\nn_points: 68\n{\n" + "\n".join(f"{x} {y}" for x, y in points) + "\n}"
    expected = [points[36:42].mean(axis=0), points[42:48].mean(axis=0), *points[[30, 48, 54]]]
    assert parse_points(text) == pytest.approx(np.array(expected) - 1)


@pytest.mark.parametrize(
    "text",
    [
        lines("{x} {y} 0.99"),
        lines("{x},5,{y},5"),
        lines("{n} {x}"),
        lines("{x} {y}") + "\n7 9",
        "hello",
        lines("{n},{x},{y}").replace("79,57", "79,"),
        lines("{x},0;{y},0").replace("41,0", "NaN,0"),
        lines("{x},0;{y},0").replace("41,0", "4.1e+01,0"),
    ],
)
def test_unclear_files_are_refused(text):
    with pytest.raises(FacerecError):
        parse_points(text)


def table(*rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        table(["file", *NAMED], ["José/a b.png", *FLAT]),
        table(
            ["Class of 2026"],
            [],
            ["File", *map(str.upper, NAMED)],
            [],
            ["josé\\A B.PNG", *FLAT],
            separator=";",
        ),
        table([*NAMED[::-1], "file"], [*FLAT[::-1], "a b.png"], separator="\t"),
        table(["id", "file", "w", "h", *NAMED], [1, "C:/photos/José/a b.png", 120, 150, *FLAT]),
        table(
            ["file", *(f"{a}{n}" for a in "xy" for n in range(1, 6))],
            ["a b", *FLAT[::2], *FLAT[1::2]],
        ),
        table(["José/a b.png", *FLAT], separator=" "),
        table(["José/a b.png", *FLAT[::2], *FLAT[1::2], 1, 2], separator=" "),
        table(
            ["file", "point", "x", "y"], *(["a b.png", n, x, y] for n, (x, y) in enumerate(POINTS))
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_table_forms(text, encoding):
    files = {"José/a b.png": noise(0), "points.csv": text.encode(encoding)}
    assert points_by_path(files) == ({"José/a b.png": POINTS}, [])


def test_bad_rows_are_reported_and_the_rest_used():
    rows = (
        ["file", *NAMED],
        ["a/1.png", *FLAT],
        ["a/2.png", *FLAT[:9], "?"],
        ["b/1.png", *FLAT],
        ["1.png", *FLAT],
    )
    files = {path: noise(at) for at, path in enumerate(["a/1.png", "a/2.png", "c/1.png"])}
    points, skipped = points_by_path(files | {"t.csv": table(*rows).encode()})
    assert points == {"a/1.png": POINTS, "a/2.png": None, "c/1.png": None}
    assert [reason.split(": ")[1] for _, reason in skipped] == [
        "“?” is not a number",
        "its photo is not here",
        "it could belong to a/1.png or c/1.png",
    ]


@pytest.mark.parametrize(
    ("landmarks", "photos", "paired"),
    [
        ("ada/1.txt", ["ada/1.png", "bo/1.png"], "ada/1.png"),
        ("ada/1.txt", ["bo/1.png"], None),
        ("ada/1.txt", ["ada/2.png", "bo/1.png"], None),
        ("points/ada/1.TXT", ["faces/ada/1.png", "faces/bo/1.png"], "faces/ada/1.png"),
        ("ada/points/1.pts", ["ada/1.png", "bo/1.png"], "ada/1.png"),
        ("F/Ada_1.txt", ["I/ada_1.png"], "I/ada_1.png"),
        ("Train/ada1.txt", ["Train/ada1.png", "Test/ada1.png"], "Train/ada1.png"),
        ("ada_1.png.txt", ["ada_1.png", "ada_1.jpg"], "ada_1.png"),
        ("points/1.txt", ["ada/1.png", "bo/1.png"], None),
    ],
)
def test_files_pair_with_their_own_photo_only(landmarks, photos, paired):
    files = {path: noise(at) for at, path in enumerate(photos)}
    points, skipped = points_by_path(files | {landmarks: lines("{x} {y}").encode()})
    assert [path for path in points if points[path]] == ([paired] if paired else [])
    assert [path for path, _ in skipped] == ([] if paired else [landmarks])


def test_two_files_that_disagree_are_both_set_aside():
    files = {
        "a_1.png": noise(0),
        "a_1.txt": lines("{x} {y}").encode(),
        "a_1.pts": lines("{y} {x}").encode(),
    }
    points, skipped = points_by_path(files)
    assert points == {"a_1.png": None}
    assert "different points" in skipped[0].reason


def test_a_table_that_lacks_a_coordinate_is_not_taken_for_tags():
    table = b"file,x1,y1,x2,y2,x3,y3,x4,y4,x5\na.png,41,58,79,57,61,82,46,104,75"
    found = read({"a.png": noise(0), "points.csv": table})
    assert (found.photos[0].tags, "not x and y" in found.skipped[0].reason) == ((), True)


def test_a_list_keeps_its_headings_when_its_first_photo_is_not_here():
    found = read({"b.png": noise(0), "list.csv": b"image,name,hat\na,Al,no\nb,Bo,yes"})
    assert (found.photos[0].person, found.photos[0].tags) == ("Bo", (("hat", "yes"),))
