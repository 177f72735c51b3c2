"""Time each click to its painted result, in headless Chromium on the server's machine."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks import data
from benchmarks.common import heading, ms, row
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.networks.assets import ORL
from facerec.photos.containers.sources import list_path
from facerec.workspace import edits
from facerec.workspace.adding import add_import
from facerec.workspace.store import Workspace
from tests.browser.driver import LAPTOP, Server, Tab, launch_browser

# Resolves at the first frame after the script has finished and every chart is drawn; or, given a
# picture's selector, after that picture has changed.
STOPWATCH = """(selector) => {
    const find = (root) => root.querySelector(selector)
        ?? [...root.querySelectorAll("*")]
            .map((e) => e.shadowRoot && find(e.shadowRoot)).find(Boolean);
    const source = () => { const e = find(document); return e?.src ?? e?.getAttribute("href"); };
    const app = document.querySelector("[data-testid=stApp]");
    const before = selector && source();
    let started, ran = false;
    new MutationObserver(() => { ran = true; })
        .observe(app, { attributeFilter: ["data-test-script-state"] });
    for (const type of ["pointerdown", "keydown"])
        addEventListener(type, (event) => { started ??= event.timeStamp; }, true);
    const finished = () => selector ? source() !== before : ran
        && app.dataset.testScriptState === "notRunning"
        && !document.querySelector("[data-testid=stSkeleton]")
        && [...document.querySelectorAll("[data-testid=stPlotlyChart]")]
            .every((c) => c.querySelector(".main-svg"));
    window.stopwatch = new Promise((done) => {
        const frame = () => started && finished()
            ? setTimeout(() => done(performance.now() - started)) : requestAnimationFrame(frame);
        frame();
    });
}"""
PAGES = ("Landmarks", "Train", "Explore", "Evaluate", "Identify", "Photos")


def interactions(app):
    """Give each step's median seconds, over four rounds after two to warm up."""
    page, seconds = app.page, {}

    def measure(step, act, picture=None):
        page.evaluate(STOPWATCH, picture)
        act()
        seconds.setdefault(step, []).append(page.evaluate("window.stopwatch") / 1000)
        app.settle()

    def role(kind, name):
        return page.get_by_role(kind, name=name, exact=True)

    page.set_default_timeout(120_000)
    for turn in range(6):
        for title in PAGES:
            measure(
                f"Open {title}",
                page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click,
            )
            if title == "Explore":
                for tab in ("Map", "Why this match", "Break a face", "Find faces", "Rebuild"):
                    measure(f"Explore tab: {tab}", role("tab", tab).click)
                rail = page.locator(".slider-rail-touch-rect")
                rail.scroll_into_view_if_needed()
                position = {"x": 200 + 40 * turn, "y": 10}
                measure(
                    "Scrub k", lambda r=rail, p=position: r.click(position=p), ".imagelayer image"
                )
                app.tab("Walk")
                measure(
                    "Weight slider",
                    lambda: page.get_by_role("slider").first.press("End"),
                    ".tile img",
                )
            if title == "Evaluate":
                measure("Change method", role("radio", ("Gabor", "Auto")[turn % 2]).click)
                for tab in ("People", "Verification"):
                    measure(f"Evaluate tab: {tab}", role("tab", tab).click)
            if title == "Identify":
                measure("Next match", app.button("Next match").click)
            if title == "Photos":
                measure("Next page of photos", role("button", "Next page").click)
    first = {"Change method, the first time": seconds["Change method"][0]}
    return {step: np.median(values[2:]) for step, values in seconds.items()} | first


def first_paint(browser, home, text, **options):
    """Time the first paint, from opening the URL on a cold server."""
    server = Server(home, **options)
    context = browser.new_context(viewport=LAPTOP)
    page, started = context.new_page(), time.perf_counter()
    page.goto(server.url)
    page.wait_for_function("text => document.body.innerText.includes(text)", arg=text)
    seconds = time.perf_counter() - started
    context.close()
    server.stop()
    return seconds


def main():
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        scratch, browser, columns = Path(temporary), launch_browser(playwright), []
        for name, photos in (
            ("orl", ORL.fetch()),
            ("large", data.write_thumbnails(scratch / "in", 2000)),
        ):
            workspace = Workspace.create(scratch / name / "workspaces" / "first.sqlite", name)
            add_import(workspace, load_photos(list_path(photos, OWNER_LIMITS)))
            edits.accept(workspace, workspace.collection().photos)
            server, context = Server(scratch / name), browser.new_context(viewport=LAPTOP)
            try:
                columns.append(interactions(Tab(context, server.url).open()))
            finally:
                context.close()
                server.stop()
        heading(
            "Browser, warm: from the click to the painted result", "Step", "ORL", "2,000 photos"
        )
        for step in columns[0]:
            row(step, *(ms(column[step]) for column in columns))

        (scratch / "bare.py").write_text(
            "import streamlit as st\nst.title('Bare')\nst.button('Go')"
        )
        bare = [sys.executable, "-m", "streamlit", "run", "bare.py", "--server.address=127.0.0.1"]
        bare.append("--browser.gatherUsageStats=false")
        paints = [
            (
                first_paint(browser, scratch / f"new{turn}", "Load the sample"),
                first_paint(browser, scratch / "bare", "Go", command=bare, cwd=scratch),
            )
            for turn in range(5)
        ]
        heading("First page on a cold server", "facerec", "A bare Streamlit app")
        row(*map(ms, np.median(paints, axis=0)))
