"""Measure the live view with a video file as its camera, and finding faces with eigenfaces."""

import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import data
from benchmarks.common import FRESH_SEEDS, heading, ms, row, timed
from facerec.faces.detector import find_detector
from facerec.lab.finding import FaceSpace, hits_in
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.photos.containers.sources import list_path
from facerec.photos.pictures.decoding import DecodedPhoto
from facerec.recognition.tracking import Tracker
from facerec.workspace.adding import add_import
from facerec.workspace.store import Workspace
from tests.browser.camera import browser_filming, next_answers, open_live, swaying, watched
from tests.browser.driver import LAPTOP, Server, Tab
from tests.helpers import some_of

MINUTES = 10
_SWAYS = 8  # frames of each photo


def pixels_of(lab, photo):
    return lab.store.decoded(photo.digest).at(1).in_colour(True).pixels


def megabytes(processes):
    return f"{sum(each.memory_info().rss for each in processes) / 1024**2:,.0f} MB"


def in_the_browser(scratch, playwright):
    workspace = Workspace.create(scratch / "home" / "workspaces" / "first.sqlite", "Everyday")
    add_import(workspace, load_photos(list_path(data.path_of("everyday"), OWNER_LIMITS)))
    london, server, cookies = data.default_lab("london"), Server(scratch / "home"), None
    pictures = [pixels_of(london, photo) for photo in london.collection.photos[::34]]
    heading("Live view at 640×480", "Faces", "Frames a second", "Frame to name", "95th percentile")
    for count in (6, 1):
        browser = browser_filming(playwright, scratch / "camera.y4m", swaying(pictures[:count]))
        tab = watched(Tab(browser.new_context(viewport=LAPTOP, storage_state=cookies), server.url))
        cookies = tab.open("identify").page.context.storage_state()
        next_answers(open_live(tab), 20)
        answers = next_answers(tab, 200)
        assert all(len(answer["labels"]) == count for answer in answers)
        rate = 1000 * (len(answers) - 1) / (answers[-1]["at"] - answers[0]["at"])
        waits = np.percentile([answer["ms"] / 1000 for answer in answers], [50, 95])
        row(count, f"{rate:.1f}", *map(ms, waits))
        if count == 1:
            over_time(tab, psutil.Process(server.process.pid))
        browser.close()
    server.stop()


def over_time(tab, server):
    heading("Live view over time", "Minute", "Frames a second", "Server", "Page")
    for minute in range(1, MINUTES + 1):
        tab.page.evaluate("answers.length = 0")
        time.sleep(60)
        pages = [p for p in psutil.Process().children(True) if "=renderer" in str(p.cmdline())]
        rate = tab.page.evaluate("answers.length") / 60
        row(minute, f"{rate:.1f}", megabytes([server]), megabytes(pages))


def names_over_a_video(name, enrolled, each, rounds=3):
    """Show each person all their photos, swaying, which varies far more than one minute does."""
    lab, detector, counts = data.default_lab(name), find_detector(), Counter()
    people, videos = lab.collection.by_person, {}
    for seed in FRESH_SEEDS[:rounds]:
        known = set(np.random.default_rng(seed).permutation(list(people))[:enrolled])
        trains = {photo.id for person in known for photo in people[person][:each]}
        gallery = some_of(lab, lambda photo, ids=trains: photo if photo.id in ids else None)
        identifier = gallery.enrolled().identifier
        for person, photos in people.items():
            kind, named = "known" if person in known else "stranger", set()
            tracker = Tracker()
            for photo in (photo for photo in photos if photo.id not in trains):
                if photo.id not in videos:
                    frames = swaying([pixels_of(lab, photo)], _SWAYS, (320, 240))
                    images = map(DecodedPhoto, frames)
                    videos[photo.id] = [(i, detector.detect_in_frame(i)[:1]) for i in images]
                for image, faces in videos[photo.id]:
                    named |= {face.track.name for face in tracker.see(identifier, image, faces)}
                still = identifier.identify_face(lab.query(lab.dataset.photos.index(photo)))
                counts.update({f"{kind} photos": 1, f"{kind} photo named": bool(still.recognised)})
            is_named = person in named if kind == "known" else bool(named - {None})
            counts.update({f"{kind} videos": 1, f"{kind} video named": is_named})
    cells = [
        f"{counts[f'{kind} {how} named'] / counts[f'{kind} {how}s']:.1%}"
        for kind in ("stranger", "known")
        for how in ("photo", "video")
    ]
    row(f"{name}, {enrolled} enrolled", *cells)


def finding():
    heading("The best place is on the face", "Eigenfaces of", "Everyday", "London", "640×480")
    for name in ("everyday", "london", "orl"):
        space, cells = FaceSpace.of(data.default_lab(name), 10), []
        for searched in map(data.default_lab, ("everyday", "london")):
            photos = searched.dataset.pick(searched.dataset.test)
            cells.append(f"{hits_in(space, searched.store, photos) / len(photos):.0%}")
        grey = cv2.resize(pixels_of(searched, photos[0])[..., 1], (640, 480))
        row(name, *cells, ms(timed(lambda s=space, g=grey: s.face_map(g).best_places(1))))


def main():
    finding()
    columns = "A stranger's photo", "A stranger's video", "A known photo", "A known person's video"
    heading("Named at any time", "Photos", *columns)
    names_over_a_video("everyday", 20, each=3)
    names_over_a_video("london", 30, each=1)
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        in_the_browser(Path(temporary), playwright)
