"""Take the README's screenshots, of the drawn sample."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Tab, launch_browser

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    server = Server(Path(scratch, "home"), FACEREC_ASSETS="")
    context = launch_browser(playwright).new_context(viewport={"width": 1280, "height": 960})
    app = Tab(context, server.url)

    def shoot(name):
        app.page.mouse.move(0, 0)
        app.page.wait_for_timeout(1000)
        app.page.screenshot(path=Path(__file__).parent / "images" / f"{name}.png")

    try:
        app.open().press("Load the sample").sees("Mean face").go("Landmarks").click(
            app.tiles.nth(17)
        )
        shoot("landmarks")
        app.go("Identify").choose("Gabor").select("Test photo", "Cedar · 7.jpg")
        shoot("identify")
        app.go("Explore")
        shoot("eigenfaces")
        app.tab("Rebuild")
        shoot("rebuild")
    finally:
        server.stop()
