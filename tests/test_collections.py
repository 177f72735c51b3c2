"""Public collections and course folders, as they come."""

import io
import random
import struct
import subprocess
import sys
import tarfile
import zipfile
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.io import savemat

from facerec import FacerecError, Hints, Lab, read_photos
from facerec.limits import OWNER_LIMITS, Limits
from facerec.photos.decoding import DecodedPhoto
from facerec.photos.importer import read_listing
from facerec.photos.readings import readings_of
from facerec.photos.sources import list_uploads
from facerec.photos.text import decode_text
from facerec.samples.drawn import drawn_photos
from facerec.workspace.adding import add_import
from facerec.workspace.export import save_export
from tests.helpers import POINTS, load, noise, read, saved, workspace_of, write_files, zipped

NAMES = ["Ada", "Bo Lind", "Cyra", "Dinah Fox", "Eve", "Finn", "Gus Hale", "Hedy", "Ines", "Jo Kim"]
PEOPLE = {
    "name": lambda n: NAMES[n],
    "snake": lambda n: NAMES[n].lower().replace(" ", "_"),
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
    "Train/{p}{s}{n}",
    "set/images/{p}{s}{n}",
    "session{k}/{p}{s}{n}",
    "{p}/day{k}/{n}",
    "photo{s}{p}{s}{n}",
]


def people_of(*paths):
    return list(readings_of(paths)[0].names)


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
            p=PEOPLE[person](who), s=separator, n=SHOTS[shot](n), k=n % 2, u=dice.randrange(9999)
        )
        + ".jpg"
        for who, n in truth
    ]
    best, *others = readings_of(paths)

    def is_right(reading):
        return (
            len({(who, name) for (who, _), name in zip(truth, reading.names, strict=True)})
            == len(reading.people)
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
        ("1_ada 2_ada 1_bob 2_bob 1_cyd 2_cyd", "ada ada bob bob cyd cyd"),
        ("left_ada right_ada left_bob right_bob", "ada ada bob bob"),
        ("known_faces/ada known_faces/bo", "ada bo"),
        ("Ada/beach Ada/party Ada/smile_1", "Ada Ada Ada"),
        ("ada/beach_1 ada/beach_2 bo/party_1 bo/party_2", "ada ada bo bo"),
        ("in/ada in/bo in/cy out/ada out/bo out/cy", "ada bo cy ada bo cy"),
        ("n01/0001_01 n01/0002_01 n02/0001_01 n02/0002_01", "n01 n01 n02 n02"),
        ("ada/0/1 ada/1/1 bo/0/1 bo/3/1", "ada ada bo bo"),
        ("Val/1 Ada/1", "Val Ada"),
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
    assert (guessed.readings[0].key, guessed.doubt) == ("folder", None)
    trained = {photo.path: photo.person for photo in Lab.from_path(tmp_path).collection.photos}
    assert set(trained.values()) == {path.stem[:3] for path in paths}
    assert {p["path"]: p["person"] for p in cli("inspect", tmp_path)["photos"]} == trained


@pytest.mark.parametrize(
    ("lists", "people", "tags"),
    [
        (
            {
                "identity_CelebA.txt": "1.png 2880\n2.png 17\n9.png 3",
                "list_eval_partition.txt": "1.png 0\n2.png 2",
            },
            ["2880", "17"],
            (),
        ),
        ({"l.txt": "1.png Ada Lee\n2.png Bo"}, ["Ada Lee", "Bo"], ()),
        (
            {"l.csv": 'Class\n\nGlasses;Name;File\n"yes,\nround";Ada;1.png\nno;ADA;2.png'},
            ["Ada", "Ada"],
            (("Glasses", "yes,\nround"),),
        ),
        (
            {"attr.txt": "2\nMale Young\n1.png -1 1\n2.png 1 1"},
            ["", ""],
            (("Male", "-1"), ("Young", "1")),
        ),
    ],
)
def test_label_lists_name_and_tag_the_photos(tmp_path, lists, people, tags):
    files = {"1.png": noise(0), "2.png": noise(1)} | {
        name: text.encode() for name, text in lists.items()
    }
    save_export(workspace_of(tmp_path / "w.sqlite", files), tmp_path / "export.zip")
    photos = sorted(read_photos(tmp_path / "export.zip").photos, key=lambda photo: photo.path)
    assert ([photo.person for photo in photos], photos[0].tags) == (people, tags)


def test_train_and_then_test_keep_their_sides_and_importing_again_repairs_them(tmp_path):
    sides = {
        side: {f"{name}_1.png": noise([at, len(name)]) for name in ("ada", "bo")}
        for at, side in enumerate(("Train", "Test"))
    }
    workspace = workspace_of(tmp_path / "w.sqlite", sides["Train"])
    for side, files in sides.items():
        add_import(workspace, load({f"{side}.zip": zipped(files)}))
    assert (
        sorted(photo.split for photo in workspace.collection().photos)
        == ["test"] * 2 + ["train"] * 2
    )
    assert {p.split for p in read_photos(write_files(tmp_path / "Test", sides["Test"])).photos} == {
        "test"
    }


def tarred(files, mode):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", "w"), ("a.tar.gz", "w:gz"), ("a.TGZ", "w:gz")]
)
def test_a_tar_reads_like_a_zip_within_the_same_limits(name, mode):
    files = {"./bo/1.png": noise(0), "ada/1.png": noise(1), "ada/._1.png": b"x"}
    assert read({name: tarred(files, mode)}).photos == read({"a.zip": zipped(files)}).photos
    with pytest.raises(FacerecError, match="more than the limit"):
        read(
            {name: tarred({"a": bytes(3_000_000)}, mode)},
            Limits(total_bytes=10**6, file_bytes=10**6),
        )
    with pytest.raises(FacerecError, match="readable zip or tar"):
        read({name: tarred(files, mode)[:9000]})


def packed(save, *arrays, **named):
    save(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


FACES = np.array([cv2.resize(pixels[..., 0], (46, 56)) for _, pixels, _ in drawn_photos(3, 4)])
WHO, COLUMNS = np.repeat([1, 2, 3], 4), FACES.mT.reshape(12, -1).astype(float)


@pytest.mark.parametrize(
    "files",
    [
        {"ORL.mat": packed(savemat, {"fea": COLUMNS, "gnd": WHO[:, None] * 1.0})},
        {"face.mat": packed(savemat, {"X": COLUMNS.T, "l": WHO[None]}, do_compression=True)},
        {
            "cube.mat": packed(
                savemat,
                {"faces": np.moveaxis(FACES, 0, -1), "names": WHO.astype(str).astype(object)},
            )
        },
        {"faces.npy": packed(np.save, FACES / 255), "faces_target.npy": packed(np.save, WHO)},
        {
            "f.npz": packed(
                np.savez,
                trainX=FACES[:8].reshape(8, -1),
                trainY=WHO[:8],
                testX=FACES[8:].reshape(4, -1),
                testY=WHO[8:],
            )
        },
    ],
)
def test_stacks_of_faces_come_upright_with_their_labels(files):
    found = read(files)
    photos = sorted(found.photos, key=lambda photo: photo.split == "test")
    assert (found.skipped, [photo.person for photo in photos]) == ([], WHO.astype(str).tolist())
    assert (
        np.array([DecodedPhoto(found.original(p.digest)).at(1).pixels for p in photos]) == FACES
    ).all()


def test_an_unclear_shape_is_asked_for_and_nothing_is_unpickled():
    rows = {"x.npy": packed(np.save, np.random.default_rng(0).integers(0, 256, (4, 600), np.uint8))}
    assert ("shape" in (found := read(rows)).questions, found.photos) == (True, [])
    found = read_listing(list_uploads(rows.items(), OWNER_LIMITS, Hints(shape=(30, 20))))
    assert [(photo.shape, photo.person) for photo in found.photos] == [((30, 20), "")] * 4
    refused = {
        "o.npy": packed(np.save, np.array([{}])),
        "d.mat": b"MATLAB 5.0" + bytes(200),
        "big.npz": packed(np.savez_compressed, bytes(2_000_000)),
    }
    reasons = [reason for _, reason in read(refused, Limits(file_bytes=10**6)).skipped]
    assert [
        word in reason for word, reason in zip(("limit", "MATLAB", "pickled"), reasons, strict=True)
    ] == [True] * 3


def legacy_zip(names, encoding):
    raw = [name.encode(encoding) for name in names]
    content = zipped(
        {f"{chr(81 + at) * len(name)}/1.png": noise(at) for at, name in enumerate(raw)}
    )
    for at, name in enumerate(raw):
        content = content.replace(bytes([81 + at]) * len(name) + b"/1", name + b"/1")
    return content


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["李雷", "韩梅梅"], "gbk"),
        (["能登", "表田", "山田"], "cp932"),
        (["Иван", "Ольга"], "cp866"),
        (["Søren", "João"], "cp850"),
    ],
)
def test_names_in_a_local_code_page_are_read_and_said_to_be_a_guess(names, encoding):
    found = read({"a.zip": legacy_zip(names, encoding)})
    assert {photo.person for photo in found.photos} == set(names)
    assert encoding in found.questions["zip_encoding"]


def test_the_user_or_the_unicode_path_field_gives_the_encoding(tmp_path, cli):
    (tmp_path / "a.zip").write_bytes(legacy_zip(["김철수"], "cp949"))
    assert (
        cli("inspect", tmp_path / "a.zip", "--zip-encoding", "cp949")["photos"][0]["person"]
        == "김철수"
    )
    member, stated = zipfile.ZipInfo("__/1.png"), "李雷/1.png".encode()
    member.extra = (
        struct.pack("<HHBI", 0x7075, 5 + len(stated), 1, zlib.crc32(b"__/1.png")) + stated
    )
    assert read({"a.zip": zipped({member: noise(0)})}).photos[0].person == "李雷"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on open files")
def test_hundreds_of_zips_need_few_open_files(tmp_path):
    write_files(tmp_path, {f"p{n}.zip": zipped({"1.png": noise(n, (9, 9))}) for n in range(300)})
    code = (
        "import resource, sys, facerec; resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64));"
        "print(len(facerec.read_photos(sys.argv[1]).photos))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code, tmp_path])) == 300


def test_known_causes_are_named_with_their_remedy():
    deflate64 = bytearray(zipped({"1.png": noise(0)}))
    deflate64[deflate64.rindex(b"PK\1\2") + 10] = 9
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    files = {"a.zip": bytes(deflate64), "b.jpg": pointer, "c.zip": pointer, "d.xml": b"<dataset/>"}
    for (_, reason), words in zip(
        read(files).skipped, ("Deflate64", "git lfs pull", "git lfs pull", "as a CSV"), strict=True
    ):
        assert words in reason


def test_a_mistyped_exif_tag_does_not_hide_the_orientation():
    entries = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    image = DecodedPhoto(saved(Image.new("RGB", (40, 30)), "JPEG", exif=exif))
    assert (image.width, image.height) == (30, 40)


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("channels", [0, slice(None)])
def test_fewer_bits_in_a_16_bit_file_are_not_black(bits, channels):
    pixels = next(drawn_photos(1, 1))[1][..., channels]
    deep = np.rint(pixels * ((2**bits - 1) / 255)).astype(np.uint16)
    content = cv2.imencode(".png", deep[..., ::-1] if deep.ndim == 3 else deep)[1].tobytes()
    assert abs(DecodedPhoto(content).at(1).pixels.astype(int) - pixels).max() <= 1


FLAT = ",".join(str(value) for point in POINTS for value in point)


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        (
            "a.txt",
            "right_eye 79 57\nmouth_right 75 103\nnose 61 82\nleft_eye 41 58\nmouth_left 46 104",
            None,
        ),
        ("t.csv", f"a.png,7,{FLAT}", None),
        ("t.csv", f"a.png,20,30,80,100,{FLAT}", None),
        ("t.csv", f'file,note,x1,y1,x2,y2,x3,y3,x4,y4,x5,y5\na.png,"two\nlines",{FLAT}', None),
        ("a.txt", "34% 39%\n66% 38%\n51% 55%\n38% 69%\n62% 69%", "percent"),
        ("a.txt", "34 39\n66 38\n51 55\n38 69\n62 69", "percent"),
        ("a.txt", "188 58\n170 59\n132 58\n150 59\n160 88", "dlib's five"),
    ],
)
def test_points_are_read_by_their_labels_or_refused(name, text, problem):
    found = read({"a.png": noise(0, (300, 240)), name: text.encode()})
    if problem:
        assert (found.photos[0].given, problem in found.skipped[0].reason) == (None, True)
    else:
        assert (np.array(found.photos[0].given).tolist(), found.skipped) == (POINTS, [])


@given(st.text("אבגדהוזחטיכלמנסעפצקרשת é李,;\n019", max_size=60))
def test_valid_utf_8_is_read_as_that(text):
    assert decode_text(text.encode()) == text
