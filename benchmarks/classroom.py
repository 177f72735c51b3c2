"""Have thirty students each give five photos within a minute, then evaluate and identify."""

import base64
import json
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import data
from benchmarks.common import heading, ms, row
from benchmarks.load import CLICK, Visitor, connected, memory_of
from tests.browser.driver import Server
from tests.helpers import saved

STUDENTS, PHOTOS = 30, 5


def as_a_phone_sends(path, random):
    """Scale a 3000×4000 photo down, as the page does before it leaves the phone."""
    pixels = np.asarray(Image.open(path).resize((1280, 1280)))[:, 160:1120]
    grainy = (pixels + random.normal(0, 3, (1280, 960, 1))).clip(0, 255).astype(np.uint8)
    return base64.b64encode(saved(grainy, "JPEG", quality=90)).decode()


def student(server, link, number, shots, all_in):
    random = np.random.default_rng(number)
    with connected(server) as socket:
        visitor = Visitor(socket, lambda: random.uniform(0, 2))
        visitor.act("Photos", "facerec")
        visitor.query = link
        visitor.act("Class", "Your classmates")
        joining = {"Your name": {"string_value": f"Student {number}"}, "I agree: join": CLICK}
        visitor.act("Class", "Withdraw", joining)
        visitor.query, visitor.pause, before = (
            "",
            lambda: random.uniform(4, 10),
            len(visitor.seconds),
        )
        for taken, jpeg in enumerate(shots, 1):
            commands = {
                "sender": f"{visitor.id} camera",
                "waiting": [{"jpeg": jpeg, "number": taken}],
            }
            sent = {"facerec_camera": {"json_value": json.dumps({"commands": commands})}}
            visitor.act("Class", f'"taken": {taken}', sent)
        uploads, visitor.seconds[before:], done = visitor.seconds[before:], [], time.monotonic()
        all_in.append(done)
        while len(all_in) < STUDENTS and time.monotonic() < done + 120:
            visitor.rest(0.5)
        visitor.pause = lambda: random.uniform(0, 4)
        visitor.act("Class", f"{STUDENTS * PHOTOS} photos", {"Open the class's gallery": CLICK})
        visitor.act("Evaluate", "SFace")
        visitor.act("Identify", "Ranked matches")
    return visitor, uploads


def main():
    random = np.random.default_rng(0)
    people = sorted(path for path in data.path_of("everyday").iterdir() if path.is_dir())
    shots = [
        [as_a_phone_sends(path, random) for path in sorted(person.glob("*.jpg"))[:PHOTOS]]
        for person in people[:STUDENTS]
    ]
    with tempfile.TemporaryDirectory() as scratch:
        server, all_in = Server(Path(scratch, "home"), FACEREC_HOSTED="1"), []
        with (
            memory_of(server) as memory,
            connected(server) as socket,
            ThreadPoolExecutor(40) as pool,
        ):
            lecturer = Visitor(socket, lambda: 0)
            lecturer.act("Photos", "facerec")
            lecturer.act("Class", "Start a class")
            page = lecturer.act("Class", "0 students", {"Start a class": CLICK})
            link, started = re.search(rb"join=[\w-]{22}", page)[0].decode(), time.monotonic()
            running = [
                pool.submit(student, server, link, *each, all_in) for each in enumerate(shots)
            ]
            while not all(each.done() for each in running):
                lecturer.rest(1)
            visitors, uploads = zip(*(each.result() for each in running), strict=True)
    errors = [error for visitor in (lecturer, *visitors) for error in visitor.errors]
    pages = np.concatenate([visitor.seconds for visitor in visitors])
    columns = "Errors", "All photos in", "A photo, p95", "Other pages, median", "p95", "Peak memory"
    heading(f"A class of {STUDENTS}", *columns)
    times = np.percentile(uploads, 95), *np.percentile(pages, [50, 95])
    row(len(errors), f"{max(all_in) - started:.0f} s", *map(ms, times), f"{max(memory):,.0f} MB")
    if errors:
        print(errors[0])
