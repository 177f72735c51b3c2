"""Who is in each photo."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from facerec import FacerecError, Hints, Lab, read_photos
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.photos.containers.sources import list_path
from facerec.photos.names.guessing import namings_of
from tests.conftest import folder_of
from tests.helpers import POINTS, load, noise, read, saved, write_files, zipped

NAMES = ["Ada", "Bo Lind", "Cyra", "Dinah Fox", "Eve", "Finn", "Gus Hale", "Hedy", "Ines", "Jo Kim"]
SURNAMES = [
    "Doris Day",
    "Fiona Apple",
    "Anna Eigenmann",
    "Doc Watson",
    "Lesley Down",
    "Win Butler",
    "Dorian Gray",
    "Mia Canon",
    "Happy Chandler",
    "Jo Batch",
]
PEOPLE = {
    "name": lambda n: NAMES[n],
    "snake": lambda n: NAMES[n].lower().replace(" ", "_"),
    "surname": lambda n: SURNAMES[n],
    "subject": lambda n: f"subject{n + 1:02}",
    "short": lambda n: f"s{n + 1}",
    "number": lambda n: f"{n + 1:03}",
    "student": lambda n: f"{20190012 + 37 * n}",
}
SHOTS = {
    "counter": lambda n: f"{n + 1}",
    "padded": lambda n: f"{n + 1:04}",
    "pose": lambda n: ["left", "right", "up", "down", "front", "happy"][n],
    "coded": lambda n: f"{n + 1}m",
    "two fields": lambda n: f"P0{n % 2}_E{n}",
    "img": lambda n: f"img{n + 1}",
}
LAYOUTS = [
    "{p}{s}{n}",
    "{p}/{n}",
    "{p}/{p}{s}{n}",
    "data/{p}/IMG_{u}",
    "{p}/WIN_20221120_10_5{k}_{u}_Pro",
    "{p}/PXL_20230101_1054{u}",
    "{p}{s}20221120_1054{u}",
    "dvd1/data/{p}/{n}",
    "Train/{p}{s}{n}",
    "set/images/{p}{s}{n}",
    "session{k}/{p}{s}{n}",
    "{p}/day{k}/{n}",
    "photo{s}{p}{s}{n}",
]


def people_of(*paths):
    return list(namings_of(paths)[0].names)


@settings(max_examples=400)
@given(
    *map(st.sampled_from, (list(PEOPLE), list(SHOTS), LAYOUTS, "_-.")),
    st.integers(2, 10),
    st.integers(2, 6),
    st.integers(0, 99),
)
def test_a_random_naming_scheme_gives_its_people_back_or_a_doubt(
    person, shot, layout, separator, people, shots, seed
):
    dice = random.Random(seed)
    truth = [
        (who, n)
        for who in range(people)
        for n in range(shots - (shots > 2 and dice.random() < 0.3))
    ]
    paths = [
        layout.format(
            p=PEOPLE[person](who),
            s=separator,
            n=SHOTS[shot](n),
            k=n % 2,
            u=dice.randrange(1000, 9999),
        )
        + ".jpg"
        for who, n in truth
    ]
    best, *others = namings_of(paths)

    def is_right(naming):
        return (
            len({(who, name) for (who, _), name in zip(truth, naming.names, strict=True)})
            == len(naming.people)
            == people
        )

    nobody = not best.people  # then the user is asked
    assert is_right(best) or ((best.doubtful or nobody) and any(map(is_right, others))), paths


@pytest.mark.parametrize(
    ("paths", "people"),
    [
        (
            "John_Smith_1 John_Smith_2 John_Doe_1 John_Doe_2 Al_Gore_1 Al_Gore_2",
            "John_Smith John_Smith John_Doe John_Doe Al_Gore Al_Gore",
        ),
        ("1a 1b 2a 2b", "1 1 2 2"),
        ("001_03 002_03 003_03", "001 002 003"),
        ("1_ada 2_ada 1_bob 2_bob 1_cyd 2_cyd", "ada ada bob bob cyd cyd"),
        ("left_ada right_ada left_bob right_bob", "ada ada bob bob"),
        ("known_faces/ada known_faces/bo", "ada bo"),
        ("Ada/beach Ada/party Ada/smile_1", "Ada Ada Ada"),
        ("ada/beach_1 ada/beach_2 bo/party_1 bo/party_2", "ada ada bo bo"),
        ("in/ada in/bo in/cy out/ada out/bo out/cy", "ada bo cy ada bo cy"),
        ("n01/0001_01 n01/0002_01 n02/0001_01 n02/0002_01", "n01 n01 n02 n02"),
        ("ada/0/1 ada/1/1 bo/0/1 bo/3/1", "ada ada bo bo"),
        ("Val/1 Ada/1", "Val Ada"),
        ("Ada/1 Happy/1 Apple/1 Class/1 Bo/1", "Ada Happy Apple Class Bo"),
        ("ada/1 bo/1 cropped/ada/1 cropped/bo/1", "ada bo ada bo"),
        ("ada/1 bo/1 mtcnn/ada/1 mtcnn/bo/1", "ada bo ada bo"),
        ("2022-11-20_ada 2022-11-21_ada 2022-11-20_bo 2022-11-21_bo", "ada ada bo bo"),
        ("20210101/1 20210102/1", "20210101 20210102"),
    ],
)
def test_kinds_of_collection(paths, people):
    assert people_of(*(f"{path}.jpg" for path in paths.split())) == people.split()


def test_cameras_and_messengers_name_nobody():
    stems = [
        "FullSizeRender",
        "FullSizeRender 2",
        "FB_IMG_1",
        "received_1",
        "IMG-20260101-WA0001",
        "IMG_E0412",
        "WhatsApp Image 2026-01-01 at 10.11.12",
        "photo_2026-01-01_10-11-12",
        "123456789_987654321_n",
        "Snapchat-1",
        "3f9a0c1b7d2e4a56b8c9",
    ]
    assert set(people_of(*(f"{stem}.jpg" for stem in stems))) == {""}
    files = {"IMG_1.png": noise(0), "IMG_2.png": noise(1)}
    for name, person in (("iCloud Photos.zip", ""), ("Ada Lee.zip", "Ada Lee")):
        assert {photo.person for photo in read({name: zipped(files)}).photos} == {person}


def test_a_reports_figures_are_nobody():
    faces = [f"att/s{n}/{shot}.pgm" for n in (1, 2, 3) for shot in range(6)]
    assert people_of(*faces, "writeup/curve.png", "teaser.png", "results/1.pgm")[-4:] == [
        "s3",
        "",
        "",
        "",
    ]
    assert people_of("ada_1.jpg", "ada_2.jpg", "bo_1.jpg", "bo_2.jpg", "figure_1.jpg")[-2:] == [
        "bo",
        "",
    ]


def test_the_faces_settle_a_tie_and_expose_a_bad_guess(london, network, tmp_path, cli):
    photos = {path.stem: path.read_bytes() for path in sorted(london.glob("*.jpg"))[:12]}
    by_sitting = {
        f"{'morning' if '_03' in stem else 'noon'}/{stem}.jpg": c for stem, c in photos.items()
    }
    found = read_photos(write_files(tmp_path, by_sitting))
    assert ({p.person for p in found.photos}, found.doubt) == ({stem[:3] for stem in photos}, None)
    assert {p["person"] for p in cli("inspect", tmp_path, "--people", "folder")["photos"]} == {
        "morning",
        "noon",
    }
    backwards = {f"{stem[4:]}_{stem[:3]}.jpg": content for stem, content in photos.items()}
    assert len({photo.person for photo in load(backwards).found.photos}) == 6
    pile = zipped({f"IMG_{at}.jpg": content for at, content in enumerate(photos.values())})
    assert {photo.person for photo in load({"holiday.zip": pile}).found.photos} == {""}
    with pytest.raises(FacerecError, match="can be read from"):
        read_photos(tmp_path, hints=Hints(people="nose"))


def test_inspect_names_the_people_that_training_would(london, network, tmp_path, cli):
    paths = sorted(london.glob("*.jpg"))[:12]
    # Folders that look like people's, but hold a mixture.
    files = {
        f"{('Ada', 'Bo')[at % 2]}/{at}_{p.stem[:3]}.jpg": p.read_bytes()
        for at, p in enumerate(paths)
    }
    guessed = read_photos(write_files(tmp_path, files))
    assert (guessed.namings[0].key, guessed.doubt) == ("folder", None)
    trained = {photo.path: photo.person for photo in Lab.from_path(tmp_path).collection.photos}
    assert set(trained.values()) == {path.stem[:3] for path in paths}
    assert {p["path"]: p["person"] for p in cli("inspect", tmp_path)["photos"]} == trained


@pytest.mark.parametrize(
    "paths",
    [
        "Birthday/IMG_1000 Birthday/IMG_1001",
        "Christmas/IMG_1000 Wedding/IMG_1001",
        "2022-11-20/IMG_1000 2022-11-21/IMG_1001",
        "2007_007763 2007_007764 2008_001009 2008_001322",
        "WIN_20221120_10_54_28_Pro WIN_20221120_10_54_31_Pro WIN_20221120_10_55_02_Pro",
        "group1",
        "unknown/1 unknown/2",
        "a8Xk2Lq9x be3edc0aQ-unsplash",
    ],
)
def test_counters_dates_and_occasions_are_nobody_even_without_the_network(paths):
    assert set(people_of(*(f"{path}.jpg" for path in paths.split()))) == {""}


@pytest.fixture(params=["path", "zip", "folder upload"])
def imported(request, network, tmp_path):
    """Reads files that lie in a folder of some name, by one of the three routes."""

    def by_route(files, name="Oxford"):
        if request.param == "path":
            found = load_photos(list_path(write_files(tmp_path / name, files), OWNER_LIMITS)).found
        elif request.param == "zip":
            found = load({f"{name}.zip": zipped(files)}).found
        else:
            found = load({f"{name}/{path}": content for path, content in files.items()}).found
        found.people = {p.path.removeprefix(f"{name}/"): p.person for p in found.photos}
        return found

    return by_route


def everyday_photos(people, each):
    folders = sorted(path for path in folder_of("everyday").iterdir() if path.is_dir())[:people]
    return [[path.read_bytes() for path in sorted(own.iterdir())[:each]] for own in folders]


@pytest.mark.parametrize("albums", [[""], ["Christmas/", "Wedding/"], ["Rome/", "Oslo/", "Lyon/"]])
def test_albums_of_camera_names_are_sorted_by_face(imported, albums):
    photos = [content for own in everyday_photos(8, 3) for content in own]
    files = {f"{albums[at % len(albums)]}IMG_{1000 + at}.jpg": c for at, c in enumerate(photos)}
    found = imported(files)
    assert (set(found.people.values()), found.doubt) == ({""}, None)
    assert all(photo.searched for photo in found.photos)


def test_one_persons_folder_or_zip_names_them(imported):
    files = {f"IMG_{1000 + at}.jpg": c for at, c in enumerate(everyday_photos(1, 4)[0])}
    found = imported(files, "Doris Day")
    assert (set(found.people.values()), found.doubt) == ({"Doris Day"}, None)


def test_a_folder_of_one_photo_each_goes_by_the_file_names(imported):
    names = SURNAMES[:5]
    files = {f"{name}.jpg": own[0] for name, own in zip(names, everyday_photos(5, 1), strict=True)}
    assert imported(files).people == {f"{name}.jpg": name for name in names}


@pytest.mark.parametrize("file_name", ["WIN_20221120_10_{minute}_2{at}_Pro.jpg", "{at}.jpg"])
def test_person_folders_of_look_alikes_stay_whatever_the_files_are_called(imported, file_name):
    folders = sorted((folder_of("groups") / "east-asian").iterdir())
    large = [sorted(own.iterdir())[:3] for own in folders if len(list(own.iterdir())) > 2]
    files = {
        f"{SURNAMES[who]}/{file_name.format(minute=54 + who // 2, at=at)}": path.read_bytes()
        for who, own in enumerate(large[:6])
        for at, path in enumerate(own)
    }
    found = imported(files)
    assert (found.people, found.doubt) == ({path: path.split("/")[0] for path in files}, None)


def test_an_album_among_people_loses_its_name_and_says_so(imported):
    ada, bo, *others = everyday_photos(10, 3)
    files = {
        f"{n}/{at}.jpg": c for n, own in (("Ada", ada), ("Bo", bo)) for at, c in enumerate(own)
    }
    found = imported(files | {f"Rome/{at}.jpg": own[0] for at, own in enumerate(others)})
    assert Counter(found.people.values()) == {"Ada": 3, "Bo": 3, "": 8}
    assert "Rome" in found.notes[0]


def test_one_misfiled_photo_does_not_overrule_a_folder(imported):
    ada, bo, cy = everyday_photos(3, 3)
    folders = {"Ada": [*ada[:2], cy[0]], "Bo": bo}
    files = {f"{name}/{at}.jpg": c for name, own in folders.items() for at, c in enumerate(own)}
    assert imported(files).people == {path: path.split("/")[0] for path in files}


@pytest.mark.parametrize("name", ["group1.jpg", "oscars.jpg"])
def test_a_lone_group_photo_names_nobody(imported, london, name):
    faces = [np.asarray(Image.open(path)) for path in sorted(london.glob("*_03.jpg"))[:4]]
    assert imported({name: saved(np.hstack(faces), "JPEG")}).people == {name: ""}


def test_two_spellings_with_one_face_get_a_suggested_merge(imported):
    jerry, anna, hanna = everyday_photos(3, 5)
    folders = {
        "train/Jerry Seinfield": jerry[:3],
        "val/jerry_seinfeld": jerry[3:],
        "train/Anna Lind": anna,
        "train/Hanna Lind": hanna,
    }
    files = {f"{name}/{at}.jpg": c for name, own in folders.items() for at, c in enumerate(own)}
    assert imported(files).likely_merges == [("Jerry Seinfield", "jerry_seinfeld")]


@pytest.mark.parametrize(
    ("table", "people"),
    [
        ("id,file,x1,y1,x2,y2,x3,y3,x4,y4,x5,y5\n1,a/1.png,{0}\n2,b/1.png,{0}", ["a", "b"]),
        ("id,file,glasses\n1,a/1.png,yes\n2,b/1.png,no", ["a", "b"]),
        ("file,id\na/1.png,7\nb/1.png,9", ["7", "9"]),
        ("file,name,surname\na/1.png,Ada,Lee\nb/1.png,Ada,Li", ["Ada Lee", "Ada Li"]),
        ("Last name;First name;File\nLee;Ada;a/1.png\n;Bo;b/1.png", ["Ada Lee", "Bo"]),
    ],
)
def test_a_tables_columns_name_the_whole_person_and_no_row(table, people):
    points = ",".join(str(value) for point in POINTS for value in point)
    files = {"a/1.png": noise(0), "b/1.png": noise(1), "t.csv": table.format(points).encode()}
    assert [photo.person for photo in read(files).photos] == people
