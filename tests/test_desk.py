import dataclasses
import threading
import time

import numpy as np
import pytest

from facerec import FacerecError, GaborFaces
from facerec._support.cache import Cache, Memo
from facerec.hosting import server as desk_module
from facerec.hosting.config import HostConfig
from facerec.hosting.ownership import Connection
from facerec.hosting.server import Server
from facerec.samples.drawn import sample_files
from facerec.workspace.adding import add_import
from tests.helpers import read, workspace_lab

HEADERS = {"host": "localhost:8501", "origin": "http://localhost:8501"}
LOCAL = Connection("127.0.0.1", 8501, None, HEADERS, "http://localhost:8501/train")


class Held:
    cleared = False

    def clear(self):
        self.cleared = True


def desk_with(home, **changes):
    return Server(home, dataclasses.replace(HostConfig.from_environment(), **changes))


def first_workspace(server, token, held=None):
    workspaces = server.workspaces(LOCAL, None, token, held or Held())
    return workspaces.open(workspaces.last_opened())


def test_only_the_first_local_browser_and_the_link_get_the_secret(tmp_path):
    server = desk_with(tmp_path)
    secret = server.owner_secret(LOCAL, None)
    assert not server.workspaces(LOCAL, secret, "t", Held()).temporary
    assert server.workspaces(LOCAL, "guess", "t", Held()).temporary
    assert server.owner_secret(LOCAL, None) is None
    assert server.owner_secret(LOCAL, "é", "guess") is None
    assert server.owner_secret(LOCAL, None, server.secret.link_key) == secret
    restarted = desk_with(tmp_path)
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
    server, outside = desk_with(tmp_path), dataclasses.replace(LOCAL, **change)
    assert server.owner_secret(outside, None) is None
    secret = server.owner_secret(LOCAL, None)
    assert secret
    assert server.workspaces(outside, secret, "t", Held()).temporary


def test_hosted_switches_stored_workspaces_off(tmp_path, monkeypatch):
    secret = desk_with(tmp_path).owner_secret(LOCAL, None)
    monkeypatch.setenv("FACEREC_HOSTED", "1")
    assert desk_with(tmp_path).workspaces(LOCAL, secret, "t", Held()).temporary


def test_visitors_share_the_starting_gallerys_model_but_not_their_changes(tmp_path):
    server = desk_with(tmp_path, gallery="sample")
    one, two = first_workspace(server, "one"), first_workspace(server, "two")
    assert workspace_lab(one).model is workspace_lab(two).model
    one.rename_person("Alder", "Private")
    assert "Private" in workspace_lab(one).model.classes_
    assert "Private" not in [
        *workspace_lab(two).model.classes_,
        *first_workspace(server, "three").people(),
    ]


def test_an_idle_visitor_is_erased_from_disk_and_memory(tmp_path):
    server, held = desk_with(tmp_path, idle_minutes=10), Held()
    workspace = first_workspace(server, "one", held)
    add_import(workspace, read(sample_files(3, 3)))
    assert workspace_lab(workspace).evaluation.correct
    server.sweep(time.time() + 9 * 60)
    assert workspace.path.exists()
    assert server.cache.size > 0
    server.sweep(time.time() + 11 * 60)
    assert (list((tmp_path / "visitors").iterdir()), server.cache.size, held.cleared) == (
        [],
        0,
        True,
    )


def test_a_later_server_erases_what_a_killed_one_left(tmp_path):
    first_workspace(desk_with(tmp_path), "one").add_person("Private")
    desk_with(tmp_path).sweep(time.time() + 61 * 60)
    assert list((tmp_path / "visitors").iterdir()) == []


def test_a_full_server_turns_away_only_newcomers(tmp_path):
    server = desk_with(tmp_path, visitors=1)
    first_workspace(server, "one").add_person("Here")
    with pytest.raises(FacerecError, match="server is full"):
        first_workspace(server, "two")
    assert first_workspace(server, "one").people() == ["Here"]


def test_heavy_jobs_take_turns(tmp_path, monkeypatch):
    monkeypatch.setattr(desk_module, "_QUEUE_SECONDS", 0.01)
    server, outcomes = desk_with(tmp_path, heavy_jobs=1), []

    def another_visitor():
        try:
            with server.heavy_job():
                outcomes.append("ran")
        except FacerecError as problem:
            outcomes.append(str(problem)[:18])

    def run():
        (thread := threading.Thread(target=another_visitor)).start()
        thread.join()

    with server.heavy_job(), server.heavy_job():
        run()
    run()
    assert outcomes == ["The server is busy", "ran"]


def test_one_visitors_training_does_not_hold_up_anothers(tmp_path, monkeypatch):
    server, fit = desk_with(tmp_path, gallery="sample"), GaborFaces.fit_features
    slow, quick = first_workspace(server, "slow"), first_workspace(server, "quick")
    slow.rename_person("Alder", "Slow")
    started, other_finished, overtaken = threading.Event(), threading.Event(), []

    def stalling(model, features, people):
        if "Slow" in people:
            started.set()
            overtaken.append(other_finished.wait(10))
        return fit(model, features, people)

    monkeypatch.setattr(GaborFaces, "fit_features", stalling)
    (thread := threading.Thread(target=lambda: workspace_lab(slow).evaluation)).start()
    assert started.wait(10)
    assert workspace_lab(quick).evaluation.correct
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
