import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import LAPTOP, Server, Tab, launch_browser


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def browser(playwright):
    return launch_browser(playwright)


@pytest.fixture
def serve(tmp_path):
    """Starts servers, and afterwards checks that none of them logged a traceback."""
    servers = []

    def start(**options):
        servers.append(Server(tmp_path / "home", **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
        assert "Traceback" not in server.log.read_text()


@pytest.fixture
def visitor(browser):
    """Opens a separate browser profile, and afterwards checks that it asked no other host."""
    contexts, requested = [], []

    def open_tab(url, **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP} | options))
        contexts[-1].on("request", lambda request: requested.append(request.url))
        return Tab(contexts[-1], url)

    yield open_tab
    for context in contexts:
        context.close()
    assert [url for url in requested if url.startswith("http") and "//127.0.0.1:" not in url] == []


@pytest.fixture
def server(serve):
    """With no detector and no network."""
    return serve(FACEREC_ASSETS="")


@pytest.fixture
def app(server, visitor):
    return visitor(server.url).open()


@pytest.fixture
def sample_app(app):
    return app.press("Load the sample").sees("Mean face").go("Photos")
