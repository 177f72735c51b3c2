import dataclasses
import hashlib
import http.server
import ssl
import threading
import zipfile
from functools import partial

import pytest
import trustme

from facerec import FacerecError
from facerec.networks.assets import ORL, Asset
from tests.helpers import zipped


@pytest.fixture
def site(tmp_path, monkeypatch, no_detector):
    monkeypatch.setenv("FACEREC_HOME", str(tmp_path / "home"))
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_checked_and_kept(site, tmp_path):
    asset = Asset("a model", "model.bin", f"{site}/model.bin", hashlib.sha256(b"right").hexdigest())
    with pytest.raises(FacerecError, match="Could not download"):
        asset.fetch()
    (tmp_path / "model.bin").write_bytes(b"wrong")
    with pytest.raises(FacerecError, match="checksum"):
        asset.fetch()
    assert asset.find() is None
    (tmp_path / "model.bin").write_bytes(b"right")
    reports = []
    assert asset.fetch(lambda *report: reports.append(report)).read_bytes() == b"right"
    assert reports[-1][0] == "Downloading a model, kB"
    (tmp_path / "model.bin").unlink()
    assert asset.fetch().read_bytes() == b"right"


def test_orl_is_verified_by_its_photos_not_its_packing(orl_zip, site, tmp_path):
    with zipfile.ZipFile(orl_zip) as archive:
        files = {
            "orl/" + name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()[::-1]
        }
    (tmp_path / "repacked.zip").write_bytes(zipped(files))
    assert dataclasses.replace(ORL, url=f"{site}/repacked.zip").fetch().exists()
    assert not ORL.is_genuine(zipped(files | {"orl/s1/1.pgm": b"changed"}))
    assert not ORL.is_genuine(b"<html>")


def test_a_download_trusts_certifis_roots(tmp_path, monkeypatch, no_detector):
    monkeypatch.setenv("FACEREC_HOME", str(tmp_path / "home"))
    (tmp_path / "model.bin").write_bytes(b"right")
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/model.bin"
        asset = Asset("a model", "model.bin", url, hashlib.sha256(b"right").hexdigest())
        with pytest.raises(FacerecError, match="certificate"):
            asset.fetch()
        authority.cert_pem.write_to_path(tmp_path / "roots.pem")
        monkeypatch.setattr("certifi.where", lambda: str(tmp_path / "roots.pem"))
        assert asset.fetch().read_bytes() == b"right"
        server.shutdown()
