import csv
import dataclasses
import errno
import io
import json
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path, PureWindowsPath

import pytest
from PIL import Image

from facerec import FacerecError, read_photos
from facerec._support.tables import csv_bytes
from facerec.errors import DamagedError, OutOfDateError
from facerec.faces.crops import THUMBNAIL
from facerec.faces.patches import PatchKey
from facerec.limits import Limits
from facerec.photos.photo import as_points
from facerec.samples.drawn import sample_files
from facerec.ui.widgets.downloads import written_by
from facerec.workspace import database, edits
from facerec.workspace.adding import add_import
from facerec.workspace.export import export_faces, export_workspace, save_export
from facerec.workspace.folder import WorkspaceFolder
from facerec.workspace.starters import Starters
from facerec.workspace.store import Workspace
from tests.helpers import (
    AWKWARD_NAMES,
    POINTS,
    load,
    noise,
    read,
    rename,
    workspace_of,
    write_files,
)

FILES = sample_files(3, 3)
CLICKED = as_points(POINTS)


@pytest.fixture
def workspace(tmp_path):
    return workspace_of(tmp_path / "w.sqlite", FILES)


def exported(workspace):
    return written_by(lambda file: export_workspace(workspace, file))


def contents(workspace):
    photos = [
        (p._replace(id=0), workspace.original(p.digest)) for p in workspace.collection().photos
    ]
    return photos, workspace.people(), workspace.details().settings


def test_importing_again_changes_nothing_even_after_edits(workspace):
    rename(workspace, "Alder", "Al")
    edits.set_points(workspace, workspace.collection().photos[0], CLICKED)
    before = contents(workspace)
    changes = add_import(workspace, load(FILES))
    assert (changes.new, changes.already_stored, changes.clicked_kept) == ([], 9, 1)
    assert contents(workspace) == before


def test_landmark_files_can_follow_their_photos(tmp_path):
    workspace = workspace_of(
        tmp_path / "w.sqlite", {p: c for p, c in FILES.items() if p.endswith("jpg")}
    )
    late = {path: content for path, content in FILES.items() if path.endswith("txt")}
    add_import(workspace, load(late | {"notes.docx": b"x"}))
    assert [p.given for p in workspace.collection().photos] == [p.given for p in read(FILES).photos]


def test_a_known_person_keeps_their_spelling(workspace):
    add_import(workspace, load({"ALDER_9.png": noise(0)}))
    assert len(workspace.collection().by_person["Alder"]) == 4


def test_deleting_removes_every_trace_of_the_picture(workspace):
    photo = workspace.collection().photos[4]
    pieces = [
        workspace.original(photo.digest),
        *workspace.patches([PatchKey(photo.digest, THUMBNAIL)]),
    ]
    traces = [piece[at : at + 24] for piece in pieces for at in (900, 1500)]
    assert any(trace in workspace.path.read_bytes() for trace in traces)
    edits.delete_photos(workspace, [photo])
    on_disk = b"".join(path.read_bytes() for path in workspace.path.parent.iterdir())
    assert not any(trace in on_disk for trace in [*traces, photo.path.encode()])


def test_detection_never_replaces_given_points(workspace):
    photo = workspace.collection().photos[0]
    edits.save_detections(workspace, [photo._replace(detected=(CLICKED,), face=0)])
    after = workspace.collection().photos[0]
    assert (after.points, after.points_source, after.detected) == (
        photo.given,
        "imported",
        (CLICKED,),
    )


def test_an_export_imports_as_the_same_workspace(tmp_path, no_detector):
    names = [*AWKWARD_NAMES, "ada", "Ada", "Train", "..", "CON", ".hidden", "a_b", "-1"]
    files = {
        f"p{at}/{name}": noise([at, len(name)])
        for at in range(len(names))
        for name in ("2.png", "10.happy")
    }
    first = workspace_of(
        tmp_path / "first.sqlite", files | {"IMG_1.png": noise(999), "p0/copy.png": noise([0, 5])}
    )
    with first.editing() as db:  # format 1 let names differ by case alone
        for at, name in enumerate(names):
            db.execute("UPDATE photos SET person = ? WHERE person = ?", (name, f"p{at}"))
        db.execute("DELETE FROM people")
    photos = first.collection().photos
    edits.add_person(first, "No photos")
    edits.set_points(first, photos[1], CLICKED)
    other = as_points([[x + 1.25, y] for x, y in POINTS])
    edits.save_detections(
        first, [photo._replace(detected=(CLICKED, other), face=0) for photo in photos[1:4]]
    )
    group = first.collection().by_id[photos[3].id]
    edits.name_faces(first, group, {0: group}, {0: "José", 1: "NA"})
    edits.accept(first, [first.collection().by_id[photos[2].id]])
    edits.mark_split(first, test=[photos[4]], train=[photos[5]])
    first.change_settings(method="lbph", split="random", seed=7, components=3)

    second = Workspace.create(tmp_path / "second.sqlite", "Second")
    found = load({"export.zip": exported(first)})
    add_import(second, found)
    assert found.found.skipped == []
    assert contents(second) == contents(first)
    assert set(names) < set(second.people())
    assert add_import(first, found).new == []


def test_an_edited_landmarks_csv_wins_over_the_manifest(workspace):
    with zipfile.ZipFile(io.BytesIO(exported(workspace))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    x = workspace.collection().photos[0].points[0][0]
    files["landmarks.csv"] = files["landmarks.csv"].replace(str(x).encode(), b"33", 1)
    assert read(files).photos[0].points[0][0] == 33


def test_aligned_faces_export_as_png(workspace):
    with zipfile.ZipFile(
        io.BytesIO(written_by(lambda f: export_faces(workspace.lab(), f)))
    ) as archive:
        assert [Image.open(archive.open(name)).size for name in archive.namelist()] == [
            (64, 64)
        ] * 9


def test_a_spreadsheet_runs_no_name():
    text = csv_bytes(
        {"name": name, "n": -1} for name in ["=1+1", "@a", " +1", "-1", "O'Brien", 'a,"b']
    )
    names = [row["name"] for row in csv.DictReader(io.StringIO(text.decode("utf-8-sig")))]
    assert names == ["'=1+1", "'@a", "' +1", "'-1", "O'Brien", 'a,"b']


KILLED_MID_IMPORT = """
import os, signal, sys
from pathlib import Path
from facerec.limits import OWNER_LIMITS
from facerec.photos.containers.sources import list_path
from facerec.loading.loading import load_photos
from facerec.workspace.adding import add_import
from facerec.workspace.store import Workspace

def progress(task, done, total):
    if done == 480:
        os.kill(os.getpid(), signal.SIGKILL)

loaded = load_photos(list_path(Path(sys.argv[2]), OWNER_LIMITS))
add_import(Workspace(Path(sys.argv[1])), loaded, progress=progress)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_in_mid_import_leaves_whole_photos_and_a_retry_finishes(
    no_detector, workspace, tmp_path
):
    files = {f"p{at // 10}/{at}.png": noise(at) for at in range(500)}
    command = [
        sys.executable,
        "-c",
        KILLED_MID_IMPORT,
        workspace.path,
        write_files(tmp_path / "in", files),
    ]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert Path(f"{workspace.path}-journal").exists()
    photos = workspace.collection().photos
    assert len(photos) == 9 + 250
    assert all(workspace.original(photo.digest) == (files | FILES)[photo.path] for photo in photos)
    assert len(add_import(workspace, load(files)).new) == 250


def test_a_full_disk_is_explained_and_loses_nothing(workspace, monkeypatch):
    before, connect = contents(workspace), sqlite3.connect

    def cramped(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")  # SQLite holds it at the present size
        return connection

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(FacerecError, match="disk is full"):
        add_import(workspace, load({"new_1.png": noise(0)}))
    assert contents(workspace) == before


def test_a_saved_export_is_whole_or_absent_and_replaces_nothing(workspace, tmp_path, monkeypatch):
    def no_space(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "exports" / "class.zip"
    with monkeypatch.context() as patch:
        patch.setattr(zipfile.ZipFile, "writestr", no_space)
        with pytest.raises(FacerecError, match="disk is full"):
            save_export(workspace, path)
    assert not list(path.parent.iterdir())
    save_export(workspace, path)
    assert len(read_photos(path).photos) == len(workspace.collection().photos)
    with pytest.raises(FacerecError, match="exists already"):
        save_export(workspace, path)


def test_a_newer_workspace_is_refused_untouched(workspace):
    with closing(sqlite3.connect(workspace.path)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    before = workspace.path.read_bytes()
    for attempt in (workspace.collection, lambda: edits.add_person(workspace, "x")):
        with pytest.raises(FacerecError, match="newer facerec"):
            attempt()
    assert workspace.path.read_bytes() == before


def test_a_windows_share_makes_an_address_that_sqlite_takes(workspace):
    share, drive = PureWindowsPath(r"\\server\share\a b.sqlite"), PureWindowsPath(r"C:\w?.sqlite")
    assert database.address(share) == "file:////server/share/a%20b.sqlite?mode=rw"
    assert database.address(drive) == "file:///C%3A/w%3F.sqlite?mode=rw"
    if sys.platform != "win32":  # here too, a path may start with two slashes
        assert Workspace(Path(f"/{workspace.path}")).usage()[0] == 9


def test_two_imports_of_the_same_files_at_once_store_them_once(tmp_path):
    workspace = Workspace.create(tmp_path / "w.sqlite", "Test")
    found = load({f"p{at // 10}/{at}.png": noise(at, (8, 8)) for at in range(600)})
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: add_import(workspace, found), range(3)))
    assert workspace.usage()[0] == 600


@pytest.fixture(scope="module")
def starters(tmp_path_factory):
    return Starters(tmp_path_factory.mktemp("starters"))


@pytest.fixture
def folder(tmp_path, starters):
    return WorkspaceFolder(tmp_path / "workspaces", starters.get(None))


def test_a_sample_gets_its_own_workspace_and_is_the_sample_until_changed(folder, starters):
    add_import(own := folder.last_opened(), load(FILES))
    sample = folder.open_sample("sample", starters.get("sample"))
    edits.accept(sample, sample.collection().photos)
    sample.change_settings(method="lbph")
    assert folder.open_sample("sample", starters.get("sample")) == sample
    assert (own.usage()[0], sample.usage()[0], Workspace(folder.first).usage()[0]) == (9, 128, 0)
    rename(sample, "Alder", "Me")
    assert sample.details().sample is None
    assert folder.open_sample("sample", starters.get("sample")) != sample
    assert list(folder.names().values()) == ["My photos", "Sample (changed)", "Sample (synthetic)"]


def test_no_two_workspaces_share_a_name(folder):
    folder.rename(first := folder.last_opened(), "Old")
    second = folder.create("My photos")
    first.delete()
    assert folder.names() == {second.id: "My photos"}
    twin = Workspace.create(folder.folder / "twin.sqlite", "My photos")  # as format 1 allowed
    assert folder.names() == {second.id: "My photos", twin.id: "My photos (2)"}


def test_a_deleted_workspace_takes_no_change_and_does_not_come_back(folder):
    first = folder.last_opened()
    first.delete()
    with pytest.raises(OutOfDateError, match="deleted"):
        add_import(first, load(FILES))
    assert folder.last_opened() != first
    assert list(folder.names().values()) == ["My photos"]


def test_a_visitors_limit_covers_all_their_workspaces(folder):
    limited = dataclasses.replace(folder, limits=Limits(photos=10), temporary=True)
    add_import(limited.create("One"), load(FILES), limited.room(None))
    with pytest.raises(FacerecError, match="room for 1 more"):
        add_import(limited.create("Two"), load(FILES), limited.room(None))


def damage(workspace, piece):
    content = workspace.path.read_bytes()
    assert piece in content
    workspace.path.write_bytes(content.replace(piece, b"\xff" + piece[1:]))


def test_what_is_intact_in_a_damaged_workspace_can_be_exported(folder):
    workspace = folder.create("Hurt")
    add_import(workspace, load(FILES))
    workspace.change_settings(seed=7)
    photos = workspace.collection().photos
    for piece in (
        b'"seed": 7',
        json.dumps(photos[0].given).encode(),
        FILES["Birch/1.jpg"][800:820],
    ):
        damage(workspace, piece)
    with pytest.raises(DamagedError, match="settings"):
        workspace.details()
    assert list(folder.names().values()) == ["Hurt", "My photos"]
    lost = export_workspace(workspace, export := io.BytesIO())
    assert lost == ["its settings", "the points of Alder/1.jpg", "the file of Birch/1.jpg"]
    found = read({"export.zip": export.getvalue()})
    assert [p.given for p in found.photos] == [None] + [p.given for p in photos[1:3] + photos[4:]]


def test_no_damaged_byte_gives_a_traceback(workspace, tmp_path):
    sound, dice, exports = workspace.path.read_bytes(), random.Random(0), []
    used = [at for at in range(9 * 8192) if sound[at]]  # the pages that hold the tables' roots
    for at in dice.sample(used, 150):
        workspace.path.write_bytes(sound[:at] + bytes([dice.randrange(256)]) + sound[at + 1 :])
        hurt = Workspace(workspace.path)
        for attempt in (hurt.name, hurt.people, hurt.collection, hurt.usage):
            with suppress(FacerecError):
                attempt()
        with suppress(FacerecError):
            exports.append(len(read({"export.zip": exported(hurt)}).photos))
    assert sum(count >= 8 for count in exports) > 100


KILLED_MID_MIGRATION = """
import os, signal, sys
from pathlib import Path
from facerec.workspace import database
from facerec.workspace.store import Workspace

def killed_at_the_end(step):
    yield "PRAGMA cache_size = 1"  # so that the changes reach the file
    yield from step
    os.kill(os.getpid(), signal.SIGKILL)

database.STEPS = *database.STEPS[:-1], killed_at_the_end(database.STEPS[-1])
Workspace(Path(sys.argv[1])).details()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_in_mid_migration_leaves_the_old_file_good(tmp_path, monkeypatch):
    fixture = Path(__file__).parent / "stored" / "format-1.sqlite"
    path = Path(shutil.copy(fixture, tmp_path))
    killed = subprocess.run([sys.executable, "-c", KILLED_MID_MIGRATION, path])
    assert (killed.returncode, path.read_bytes() != fixture.read_bytes()) == (-signal.SIGKILL, True)
    with closing(sqlite3.connect(path)) as after, closing(sqlite3.connect(fixture)) as before:
        assert list(after.iterdump()) == list(before.iterdump())
        assert after.execute("PRAGMA user_version").fetchone() == (1,)
    workspace = Workspace(path)
    thumbnails = [PatchKey(photo.digest, THUMBNAIL) for photo in workspace.collection().photos]
    assert len(workspace.saved_patches(thumbnails)) == 4
