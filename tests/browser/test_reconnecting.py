"""A cut connection, a reload or a restart never undoes, repeats or hides an action."""

import re

import pytest
from playwright.sync_api import expect

from facerec.samples.drawn import drawn_photos, sample_files
from facerec.workspace.store import Workspace
from tests.browser.driver import PHONE, wait_until
from tests.browser.link import Link
from tests.browser.support import uploads
from tests.helpers import saved, zipped

SHOTS = list(drawn_photos(1, 3))
SESSION_SECONDS = 1


@pytest.fixture
def server(serve):
    lifetime = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(SESSION_SECONDS)}
    return serve(FACEREC_ASSETS="", **lifetime)


@pytest.fixture
def link(server):
    return Link(server)


def session_of(tab):
    return tab.page.evaluate("window.facerecTab.greeted")


def reconnect(tab, link, meanwhile=lambda: None):
    """Cut the connection for longer than the session lasts, and wait for the next session."""
    before = session_of(tab)
    link.cut()
    meanwhile()
    tab.page.wait_for_timeout(1000 * SESSION_SECONDS + 1000)
    link.mend()
    tab.page.wait_for_function("before => window.facerecTab.greeted !== before", arg=before)
    return tab.settle()


def photos_in(server, pattern):
    (path,) = server.home.glob(pattern)
    return Workspace(path).collection().photos


def class_photos(server):
    return photos_in(server, "classes/*/gallery.sqlite")


def send_shot(phone, number):
    with phone.page.expect_file_chooser() as chooser:
        phone.button("Take a photo").click()
    chooser.value.set_files(uploads({"shot.jpg": saved(SHOTS[number][1], "JPEG", quality=98)}))


@pytest.fixture
def student(server, link, visitor):
    lecturer = visitor(server.url).open("class").press("Start a class")
    joining = lecturer.text("?join=").inner_text().removeprefix(f"{server.url}/")
    phone = visitor(link.url, viewport=PHONE, has_touch=True, is_mobile=True)
    phone.page.add_init_script("delete Navigator.prototype.mediaDevices")
    phone.lecturer = lecturer
    return phone.open(joining).fill("Your name", "Ada").sees("Photo 1 of 5")


@pytest.mark.parametrize("restarts", [False, True])
def test_a_deleted_class_photo_never_comes_back(server, link, student, restarts):
    send_shot(student, 0)
    student.sees("Needs points").settle()
    link.down = False  # so the phone never hears that this one has arrived
    send_shot(student, 1)
    lecturer = student.lecturer.sees("1 student, 2 photos")
    lecturer.click(lecturer.tiles.last).press("Remove this photo").sees("1 student, 1 photo")

    def restart():
        server.stop(kill=True)
        server.start()

    reconnect(student, link, restart if restarts else lambda: None)
    student.click(student.tiles.first).lacks("Looking for the face", once="Photo 1 of 5")
    assert len(class_photos(server)) == 1
    link.bytes_up = 0
    student.page.wait_for_timeout(4000)
    assert link.bytes_up < 10_000  # it polls, without the photos


def test_a_photo_taken_while_offline_arrives_once(server, link, student):
    def take():
        send_shot(student, 0)
        student.sees("Not saved yet")

    reconnect(student, link, take).lacks("Not saved yet", once="Needs points")
    assert len(class_photos(server)) == 1


def test_a_student_who_was_away_is_told_of_the_end(link, student):
    reconnect(student, link, lambda: student.lecturer.press("End the class").press("Yes, delete"))
    student.sees("The class “Our class” has ended")


@pytest.fixture
def editor(link, visitor):
    files = {path: file for path, file in sample_files(1, 3).items() if path.endswith("jpg")}
    tab = visitor(link.url).open().add(uploads({"a.zip": zipped(files)})).go("Landmarks")
    return tab.press("Next").sees("2 of 3")


def clicked(server):
    return [p.path for p in photos_in(server, "visitors/*/data/*/first.sqlite") if p.given]


@pytest.mark.parametrize("when", ["during", "after"])
def test_five_clicks_are_saved_across_a_reconnect(server, link, editor, when):
    positions, _ = editor.on_screen(SHOTS[1][2], 200)

    def click():
        for x, y in positions:
            editor.page.mouse.click(x, y)

    reconnect(editor, link, click if when == "during" else lambda: None).sees("2 of 3")
    if when == "after":
        editor.click_points(SHOTS[1][2], 200)
    wait_until(lambda: clicked(server) == ["Alder/2.jpg"])
    expect(editor.button("Accept and next")).to_be_enabled()


def test_a_reload_says_that_unsent_points_were_lost(server, link, editor):
    positions, _ = editor.on_screen(SHOTS[1][2], 200)
    link.up = False
    for x, y in positions:
        editor.page.mouse.click(x, y)
    link.cut()
    link.mend()
    editor.page.reload()
    editor.sees("2 of 3").settle()
    was_told = editor.text("was not carried out").count() == 1
    assert was_told != bool(clicked(server))


def test_a_tab_stays_in_its_workspace(link, visitor, browser):
    first = visitor(link.url).open().press("Load the sample").sees("Mean face")
    second = type(first)(first.page.context, link.url).open()
    second.press("Workspaces").fill("Name of a new, empty workspace", "Other").sees("0 photos")
    first.open("train").sees("trained on 96 photos")
    reconnect(first, link).sees("trained on 96 photos").sees("128 photos")


def test_a_button_works_after_a_reconnect_or_says_that_it_may_not_have(link, visitor):
    tab = visitor(link.url).open()
    link.up = False
    tab.button("Load the sample").click()
    reconnect(tab, link).sees("lost as you pressed a button")
    tab.press("Load the sample").sees("Mean face")


def test_an_uploaded_query_that_is_lost_is_mentioned(link, visitor):
    tab = visitor(link.url).open().press("Load the sample").go("Identify").choose("Upload")
    tab.upload(uploads({"a.jpg": saved(SHOTS[0][1], "JPEG")})).sees("Click point 1 of 5")
    reconnect(tab, link).sees("has lost the photos that you gave to be identified")


def test_a_comparison_goes_on_in_the_background_and_a_restart_says_that_it_stopped(server, visitor):
    tab = visitor(server.url).open().press("Load the sample").go("Evaluate").tab("All methods")
    tab.button("Compare all methods").click()
    tab.sees("Comparing methods").page.get_by_role("tab", name="People").click()
    tab.sees(re.compile("“Compare all methods” is ready")).tab("All methods").sees("random splits")
    tab.fill("Random splits", 50).button("Compare all methods").click()
    tab.sees("Comparing methods")
    server.stop(kill=True)
    server.start()
    tab.sees("The app restarted while “Compare all methods” was running")
