import pytest

from facerec.ui.state.access import server
from facerec.workspace.starters import Starters
from tests.pages.driver import LOCAL, Boxes, Tab


@pytest.fixture(scope="session")
def starters(tmp_path_factory):
    built = Starters(tmp_path_factory.mktemp("starters"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACEREC_ASSETS", "")
        built.get("sample")  # now, as tests give and take the models
    return built


@pytest.fixture(autouse=True)
def no_unexpected_boxes(monkeypatch):
    """A page that shows a warning or an error fails its test, unless the test looks for it."""
    monkeypatch.setattr(Tab, "boxes", Boxes())
    yield
    assert Tab.boxes.unexpected == set()


@pytest.fixture
def new_tab(tmp_path, monkeypatch, starters, no_detector):
    """Opens tabs of the owner's browser, on a fresh server."""
    monkeypatch.setenv("FACEREC_HOME", str(tmp_path / "home"))
    server.clear()
    server().starters = starters  # drawing the sample once is enough
    secret = server().owner_secret(LOCAL, None, server().secret.link_key)
    yield lambda: Tab(secret=secret)
    server().scratch.close()


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def sample(tab):
    return tab.press("Load the sample").go("Photos")


@pytest.fixture
def with_models(new_tab, monkeypatch, asset_folders, detector):
    monkeypatch.setenv("FACEREC_ASSETS", asset_folders)
