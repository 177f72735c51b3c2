import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

from facerec import Lab
from facerec.cli import main
from facerec.faces.detector import find_detector
from facerec.networks.assets import ORL, RESNET, SFACE
from facerec.samples.drawn import sample_files
from tests.helpers import write_files

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test touches the user's own workspaces, or the network."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACEREC_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("https_proxy", "http://127.0.0.1:9")
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def asset_folders():
    return os.environ.get("FACEREC_ASSETS", "")


@pytest.fixture
def no_detector(monkeypatch):
    monkeypatch.setenv("FACEREC_ASSETS", "")


@pytest.fixture(scope="session")
def orl_zip(isolated):
    return ORL.find() or pytest.skip("att_faces.zip is in no FACEREC_ASSETS folder")


@pytest.fixture(scope="session")
def detector(isolated):
    return find_detector() or pytest.skip("the YuNet model is in no FACEREC_ASSETS folder")


@pytest.fixture(scope="session")
def network(detector):
    return SFACE.find() or pytest.skip("the SFace network is in no FACEREC_ASSETS folder")


@pytest.fixture(scope="session")
def dlib_network(detector):
    return RESNET.find() or pytest.skip("dlib's network is in no FACEREC_ASSETS folder")


def folder_of(name):
    folders = [Path(folder, name) for folder in os.environ["FACEREC_ASSETS"].split(os.pathsep)]
    found = next(filter(Path.is_dir, folders), None)
    return found.resolve() if found else pytest.skip(f"{name}/ is in no FACEREC_ASSETS folder")


@pytest.fixture(scope="session")
def london(detector):
    return folder_of("london")


@pytest.fixture(scope="session")
def everyday(network):
    return Lab.from_path(folder_of("everyday"))


@pytest.fixture(scope="session")
def groups(network):
    """People of four ethnic groups. A photo's path starts with its group."""
    return Lab.from_path(folder_of("groups"))


@pytest.fixture(scope="session")
def orl(orl_zip):
    return Lab.from_path(orl_zip)


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("sample"), sample_files())


@pytest.fixture
def cli(capsys):
    """Runs a command that should succeed, and returns its JSON."""

    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return run
