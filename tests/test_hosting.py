import dataclasses
import http.client
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from facerec import FacerecError, GaborFaces
from facerec._support.cache import Cache, Memo
from facerec.hosting import jobs
from facerec.hosting.config import HostConfig
from facerec.hosting.imports import NEW_WORKSPACE, Stage
from facerec.hosting.ownership import Connection
from facerec.hosting.server import Server
from facerec.hosting.visitors import visitor_id
from facerec.samples.drawn import sample_files
from facerec.workspace import adding, edits
from facerec.workspace.adding import add_import
from tests.browser.driver import wait_until
from tests.helpers import load, rename

RUNNING = []
HEADERS = {"host": "localhost:8501", "origin": "http://localhost:8501"}
LOCAL = Connection("127.0.0.1", 8501, None, HEADERS, "http://localhost:8501/train")


class PrivateWork:
    cleared = False

    def clear(self):
        self.cleared = True


def server_with(home, **changes):
    RUNNING.append(Server(home, dataclasses.replace(HostConfig.from_environment(), **changes)))
    return RUNNING[-1]


@pytest.fixture(autouse=True)
def stop_servers():
    yield
    while RUNNING:
        RUNNING.pop().scratch.close()


def first_workspace(server, token, held=None):
    workspaces = server.workspaces(LOCAL, None, token, held or PrivateWork())
    return workspaces.last_opened()


def test_only_the_first_local_browser_and_the_link_get_the_secret(tmp_path):
    server = server_with(tmp_path)
    secret = server.owner_secret(LOCAL, None, server.secret.link_key)
    assert not server.workspaces(LOCAL, secret, "t", PrivateWork()).temporary
    assert server.workspaces(LOCAL, "guess", "t", PrivateWork()).temporary
    assert server.owner_secret(LOCAL, None) is None
    assert server.owner_secret(LOCAL, "é", "guess") is None
    assert server.owner_secret(LOCAL, None, server.secret.link_key) == secret
    restarted = server_with(tmp_path)
    assert restarted.owner_secret(LOCAL, None, server.secret.link_key) is None
    assert restarted.owner_secret(LOCAL, secret) == secret


@pytest.mark.parametrize(
    "change",
    [
        {"server_address": "0.0.0.0"},
        {"server_address": None},
        {"peer_address": "192.0.2.7"},
        {"headers": HEADERS | {"x-forwarded-for": "127.0.0.1"}},
        {"headers": HEADERS | {"origin": "http://localhost:8080"}},
        {"headers": HEADERS | {"origin": "https://demo.example"}},
        {"headers": {"host": "demo.example:8501", "origin": "http://demo.example:8501"}},
        {"headers": {}},
        {"page_url": "https://demo.example/"},
    ],
)
def test_nobody_else_can_claim_or_use_the_secret(tmp_path, change):
    server, outside = server_with(tmp_path), dataclasses.replace(LOCAL, **change)
    assert server.owner_secret(outside, None, server.secret.link_key) is None
    secret = server.owner_secret(LOCAL, None, server.secret.link_key)
    assert secret
    assert server.workspaces(outside, secret, "t", PrivateWork()).temporary


def test_hosted_switches_stored_workspaces_off(tmp_path, monkeypatch):
    owner = server_with(tmp_path)
    secret = owner.owner_secret(LOCAL, None, owner.secret.link_key)
    monkeypatch.setenv("FACEREC_HOSTED", "1")
    assert server_with(tmp_path).workspaces(LOCAL, secret, "t", PrivateWork()).temporary


def test_visitors_share_the_starting_gallerys_model_but_not_their_changes(tmp_path):
    server = server_with(tmp_path, gallery="sample")
    one, two = first_workspace(server, "one"), first_workspace(server, "two")
    assert one.lab().model is two.lab().model
    rename(one, "Alder", "Private")
    assert "Private" in one.lab().model.classes_
    assert "Private" not in [
        *two.lab().model.classes_,
        *first_workspace(server, "three").people(),
    ]


def test_an_idle_visitor_is_erased_from_disk_and_memory(tmp_path):
    server, held = server_with(tmp_path, idle_minutes=10), PrivateWork()
    workspace = first_workspace(server, "one", held)
    add_import(workspace, load(sample_files(3, 3)))
    assert workspace.lab().evaluation.correct
    server.visitors.sweep(time.time() + 9 * 60)
    assert workspace.path.exists()
    assert server.cache.size > 0
    server.visitors.sweep(time.time() + 11 * 60)
    assert (workspace.path.parent.exists(), server.cache.size, held.cleared) == (False, 0, True)
    assert "expired after 10 minutes" in server.visitors.take_notice(visitor_id("one"))
    assert server.visitors.take_notice(visitor_id("one")) is None


SERVING = """
import sys
from pathlib import Path
from tests.test_hosting import edits, first_workspace, server_with

server = server_with(Path(sys.argv[1]), gallery="sample")
edits.add_person(first_workspace(server, "one"), "Private")
first_workspace(server, "one")
print(server.scratch._janitor.pid, flush=True)
input()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", ["closed terminal", "kill", "power cut"])
def test_visitors_data_ends_with_the_server(tmp_path, ending, no_detector):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", SERVING, tmp_path], **pipes) as process:
        janitor = int(process.stdout.readline())
        server_with(tmp_path)  # a second server leaves a running one's data alone
        assert len(list(tmp_path.rglob("*.sqlite"))) == 2
        if ending == "power cut":
            os.kill(janitor, signal.SIGKILL)
        os.killpg(process.pid, signal.SIGHUP if ending == "closed terminal" else signal.SIGKILL)
    if ending != "power cut":
        wait_until(lambda: len(list(tmp_path.glob("visitors/*"))) == 1)
    later = server_with(tmp_path)
    assert not list(tmp_path.rglob("*.sqlite"))
    assert "server stopped" in later.visitors.take_notice(visitor_id("one"))


def test_a_guests_work_moves_into_the_stored_workspaces(tmp_path):
    server = server_with(tmp_path)
    secret = server.owner_secret(LOCAL, None, server.secret.link_key)
    add_import(temporary := first_workspace(server, "guest"), load(sample_files(2, 2)))
    assert server.store_work_of("../workspaces") == []
    assert server.store_work_of(visitor_id("guest")) == ["My photos (2)"]
    assert server.workspaces(LOCAL, secret, "t", PrivateWork()).last_opened().usage()[0] == 4
    assert not temporary.path.exists()


def previewed_import(server, files):
    workspaces = server.workspaces(
        LOCAL, server.secret.grant(None, server.secret.link_key), "t", PrivateWork()
    )
    job = server.imports.start(
        "class.zip", workspaces, workspaces.last_opened(), lambda *_: load(files)
    )
    assert job.resting.wait(30)
    return job


@pytest.fixture
def pause_in_third_batch(monkeypatch):
    reached, go_on, insert = threading.Event(), threading.Event(), adding._insert

    def pausing(db, photo, *rest):
        if photo.path == "Cedar/1.jpg":
            reached.set()
            go_on.wait(30)
        insert(db, photo, *rest)

    monkeypatch.setattr(adding, "_BATCH_PHOTOS", 2)
    monkeypatch.setattr(adding, "_insert", pausing)
    yield reached, go_on
    go_on.set()


def test_adding_twice_makes_one_workspace_and_one_import(tmp_path):
    job = previewed_import(server_with(tmp_path), sample_files(2, 2))
    first, second = job.save(NEW_WORKSPACE), job.save(NEW_WORKSPACE)
    assert job.resting.wait(30)
    assert first == second == job.save(NEW_WORKSPACE)
    assert (len(job.workspaces.names()), first.usage()[0]) == (2, 4)


def test_a_cancelled_import_keeps_whole_batches_and_can_go_on(tmp_path, pause_in_third_batch):
    reached, go_on = pause_in_third_batch
    job = previewed_import(server_with(tmp_path), sample_files(4, 2))
    workspace = job.save("first")
    assert reached.wait(30)
    job.cancel(Stage.SAVING)
    go_on.set()
    assert job.resting.wait(30)
    assert (job.stage, workspace.usage()[0]) == (Stage.PREVIEW, 4)
    job.save("first")
    assert job.resting.wait(30)
    assert (job.stage, workspace.usage()[0]) == (Stage.OVER, 8)


def test_a_later_server_says_what_an_interrupted_import_left_out(tmp_path, pause_in_third_batch):
    server = server_with(tmp_path)
    job = previewed_import(server, sample_files(3, 2))
    job.save("first")
    assert pause_in_third_batch[0].wait(30)
    assert server.imports.interrupted(job.workspaces) == []
    (interrupted,) = server_with(tmp_path).imports.interrupted(job.workspaces)
    assert (interrupted.label, interrupted.missing) == ("class.zip", ("Cedar/1.jpg", "Cedar/2.jpg"))


def test_a_full_server_turns_away_only_newcomers(tmp_path):
    server = server_with(tmp_path, visitors=1)
    edits.add_person(first_workspace(server, "one"), "Here")
    with pytest.raises(FacerecError, match="server is full"):
        first_workspace(server, "two")
    assert first_workspace(server, "one").people() == ["Here"]


def test_heavy_jobs_take_turns(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_PATIENCE_SECONDS", 0.01)
    server, outcomes = server_with(tmp_path, heavy_jobs=1), []

    def another_visitor():
        try:
            with server.jobs.turn():
                outcomes.append("ran")
        except FacerecError as problem:
            outcomes.append(str(problem)[:18])

    def run():
        (thread := threading.Thread(target=another_visitor)).start()
        thread.join()

    with server.jobs.turn(), server.jobs.turn():
        run()
    run()
    assert outcomes == ["The server is busy", "ran"]


def test_one_visitors_training_does_not_hold_up_anothers(tmp_path, monkeypatch, no_detector):
    server, fit = server_with(tmp_path, gallery="sample"), GaborFaces.fit_features
    slow, quick = first_workspace(server, "slow"), first_workspace(server, "quick")
    rename(slow, "Alder", "Slow")
    started, other_finished, overtaken = threading.Event(), threading.Event(), []

    def stalling(model, features, people, shape):
        if "Slow" in people:
            started.set()
            overtaken.append(other_finished.wait(10))
        return fit(model, features, people, shape)

    monkeypatch.setattr(GaborFaces, "fit_features", stalling)
    (thread := threading.Thread(target=lambda: slow.lab().using(method="gabor").evaluation)).start()
    assert started.wait(10)
    assert quick.lab().using(method="gabor").evaluation.correct
    other_finished.set()
    thread.join()
    assert overtaken == [True]


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("FACEREC_CACHE_MB", "lots")
    with pytest.raises(FacerecError, match="FACEREC_CACHE_MB"):
        HostConfig.from_environment()


def test_the_cache_stays_within_its_bytes_and_computes_once_for_a_crowd():
    cache, calls = Cache(max_bytes=2500), []

    def compute():
        calls.append(1)
        time.sleep(0.02)
        return np.zeros(1000, np.uint8)

    crowd = [
        threading.Thread(target=Memo(cache, str(n)).get, args=("slot", "same", compute))
        for n in range(8)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, crowd))
    assert len(calls) == 1
    for owner in "abcd":
        Memo(cache, owner).get("slot", owner, compute)
    assert cache.size == 2000


def test_a_hosted_server_keeps_a_smaller_cache(monkeypatch):
    own = HostConfig.from_environment().cache_bytes
    monkeypatch.setenv("FACEREC_HOSTED", "1")
    assert HostConfig.from_environment().cache_bytes == own / 4


def test_looking_local_does_not_claim_the_secret_but_reaching_the_key_port_does(tmp_path):
    server = server_with(tmp_path)
    assert server.owner_secret(LOCAL, None) is server.owner_secret(LOCAL, "", "") is None
    port = server.secret.key_port(LOCAL)

    def key_for(origin):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/", headers={"Origin": origin} if origin else {})
        answer = connection.getresponse()
        return answer.read().decode() if answer.status == 200 else None

    assert key_for(None) is key_for("https://example.org") is key_for("http://localhost:9") is None
    assert server.owner_secret(LOCAL, None, key_for("http://localhost:8501"))
    assert key_for("http://localhost:8501") is server.secret.key_port(LOCAL) is None
