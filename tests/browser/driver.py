"""Start the app and drive it in a real browser. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
LAPTOP, PHONE = {"width": 1366, "height": 900}, {"width": 390, "height": 844}
ADD_BUTTON = re.compile(r"^Add [\d,]+ photo")
expect.set_options(timeout=30_000)
# The page's script runs only when asked to over the socket, so that is where idleness shows.
_WATCH_SOCKET = """
window.traffic = { sent: 0, received: 0 };
window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        this.addEventListener("message", () => { traffic.received = performance.now(); });
    }
    send(message) { traffic.sent = performance.now(); super.send(message); }
};"""
_IDLE = """(since) => traffic.received > traffic.sent
    && performance.now() - Math.max(since, traffic.received) > 120
    && document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning"
    && !document.querySelector("[data-testid=stSkeleton]")"""


def browser_on_path():
    return next(filter(None, map(shutil.which, BROWSER_NAMES)), None)


def launch_browser(playwright, *more_flags):
    flags = [
        *more_flags,
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        "--disable-quic",
    ]
    return playwright.chromium.launch(executable_path=browser_on_path(), args=flags)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return result


def responds(url):
    try:
        return (
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=2).status
            == 200
        )
    except OSError:
        return False


class Server:
    def __init__(self, home, base="", command=None, cwd=ROOT, **environment):
        self.home, self.port, self.cwd = Path(home), free_port(), cwd
        self.url = f"http://127.0.0.1:{self.port}{base}"
        self.log = self.home.with_suffix(".log")
        self.command = [
            *(command or [sys.executable, "-m", "streamlit", "run", "app.py"]),
            f"--server.port={self.port}",
            f"--server.baseUrlPath={base}",
            "--server.headless=true",
        ]
        # A proxy on a closed local port keeps the app's downloads off the network.
        offline = {"https_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": "127.0.0.1"}
        self.environment = os.environ | offline | {"FACEREC_HOME": str(home)} | environment
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.cwd,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: responds(f"{self.url}/_stcore/health"), 60)

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(30)


class Tab:
    """One page of the app. Each action waits for the app to finish, and counts its clicks."""

    def __init__(self, context, url):
        self.page, self.url, self.clicks = context.new_page(), url, 0
        self.page.set_default_timeout(30_000)
        self.page.add_init_script(_WATCH_SOCKET)

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        return self.settle()

    def settle(self):
        """Wait until the server has answered all that it was asked, and the page is drawn."""
        since = self.page.evaluate("performance.now()")
        self.page.wait_for_function(_IDLE, arg=since, timeout=120_000)
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=1)
        return self

    def click(self, locator):
        locator.click()
        self.clicks += 1
        return self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name).locator("visible=true").first

    def press(self, name):
        return self.click(self.button(name))

    def choose(self, name):
        """An option of a segmented control."""
        return self.click(self.page.get_by_role("radio", name=name, exact=True).first)

    def tab(self, name):
        return self.click(self.page.get_by_role("tab", name=name, exact=True))

    def go(self, title):
        return self.click(self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title))

    def fill(self, label, value):
        field = self.page.get_by_label(label, exact=True).locator("visible=true").first
        field.press("ControlOrMeta+A")
        field.press_sequentially(str(value))  # by keys, as Firefox does not report a set value
        field.press("Enter")
        return self.settle()

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.type(option)
        return self.click(self.page.get_by_role("option", name=option, exact=True))

    def key(self, key):
        self.page.keyboard.press(key)
        return self.settle()

    def upload(self, files):
        with self.page.expect_response(re.compile("/upload_file/")):
            self.page.locator("input[type=file]").last.set_input_files(files)
        self.clicks += 1
        return self.settle()

    def take_photo(self):
        expect(self.page.locator("video").first).to_be_visible()
        return self.press("Take a photo")

    def add(self, files):
        self.upload(files).sees("Check before adding").press(ADD_BUTTON)
        return self.sees(re.compile(r"^(Saved|Added) [\d,]+ photo")).settle()

    def text(self, text):
        return self.page.get_by_text(text).locator("visible=true")

    def sees(self, text):
        expect(self.text(text).first).to_be_visible()
        return self

    def lacks(self, text, *, once):
        """once: something that only the finished page shows."""
        self.sees(once).settle()
        expect(self.text(text)).to_have_count(0)
        return self

    @property
    def tiles(self):
        return self.page.locator(".tile")

    def canvas_box(self):
        canvas = self.page.locator(".stage.ready canvas")
        canvas.scroll_into_view_if_needed()
        self.settle()
        return canvas.bounding_box()

    def on_screen(self, points, width):
        """Screen positions of points in a photo `width` pixels wide, and that scale."""
        box = self.canvas_box()
        scale = box["width"] / width
        return [
            (box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale) for x, y in points
        ], scale

    def click_points(self, points, width, pause_ms=100):
        positions, scale = self.on_screen(points, width)
        for x, y in positions:
            self.page.mouse.click(round(x), round(y))
            self.page.wait_for_timeout(pause_ms)
        self.settle()
        return scale
