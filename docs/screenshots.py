"""Take the README's screenshots and its animation, all of the drawn sample.

The animation needs the detector and the network, in FACEREC_ASSETS or among the downloads.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from facerec.networks.assets import SFACE, YUNET
from facerec.samples.drawn import drawn_photos
from tests.browser.camera import browser_filming, next_answers, open_live, swaying, watched
from tests.browser.driver import Server, Tab

IMAGES = Path(__file__).parent / "images"
FILMED = "Cedar/7.jpg", "Hazel/8.jpg"


def shoot(app, name):
    app.page.mouse.move(0, 0)
    app.page.wait_for_timeout(1000)
    app.page.screenshot(path=IMAGES / f"{name}.png")


def film(app):
    next_answers(open_live(app), 5)
    frames, box = [], app.page.locator(".root:has(.stage)").bounding_box()
    for k in [*range(0, 60, 3), *range(60, 0, -6)]:
        app.page.get_by_label("Eigenfaces, k").fill(str(k))
        next_answers(app, 2)
        frames.append(Image.open(io.BytesIO(app.page.screenshot(clip=box))))
    frames[0].save(IMAGES / "live.webp", save_all=True, append_images=frames[1:], duration=170)


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    for asset in (SFACE, YUNET):
        Path(scratch, asset.file_name).write_bytes(asset.fetch().read_bytes())
    server = Server(Path(scratch, "home"), FACEREC_ASSETS=scratch)
    pictures = [pixels for path, pixels, _ in drawn_photos(16, 8) if path in FILMED]
    frames = swaying(pictures, frames=300, size=(640, 400))
    browser = browser_filming(playwright, Path(scratch, "camera.y4m"), frames)
    app = watched(Tab(browser.new_context(viewport={"width": 1280, "height": 960}), server.url))
    try:
        app.open().press("Load the sample").sees("Mean face")
        shoot(app, "eigenfaces")
        shoot(app.tab("Rebuild"), "rebuild")
        shoot(app.go("Landmarks").click(app.tiles.nth(17)), "landmarks")
        shoot(app.go("Identify").choose("Auto").select("Test photo", "Cedar · 7.jpg"), "identify")
        film(app)
    finally:
        server.stop()
