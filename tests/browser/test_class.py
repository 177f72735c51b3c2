"""A lecturer and three phones."""

import re
import zipfile
from urllib.parse import urlsplit

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from facerec.samples.drawn import drawn_photos, sample_files
from tests.browser.driver import LAPTOP, PHONE, responds
from tests.browser.support import downloaded, uploads
from tests.helpers import saved, zipped

SHOTS = list(drawn_photos(3, 3))


def join(visitor, server, link, name, shots):
    phone = visitor(server.url, viewport=PHONE, has_touch=True, is_mobile=True)
    phone.page.add_init_script("delete Navigator.prototype.mediaDevices")  # as on plain HTTP
    phone.open(link).sees("Your classmates will see").fill("Your name", name)
    if name == "ada":
        phone.sees("ada has joined already").press("I agree: join")
    for number, (_, pixels, points_xy) in enumerate(shots, 1):
        with phone.sees(f"Photo {number} of 5").page.expect_file_chooser() as chooser:
            phone.button("Take a photo").click()
        chooser.value.set_files(uploads({"shot.jpg": saved(pixels, "JPEG")}))
        phone.sees("Click point 1 of 5").click_points(points_xy, 200, pause_ms=20)
        phone.press("Done")
    return phone


def test_a_class_from_its_start_to_its_end(server, visitor):
    lecturer = visitor(server.url).open("class")
    lecturer.fill("Name of the class", "Vision <1>").sees("0 students")
    lecturer.sees("No phone can reach this computer yet")
    code = cv2.imdecode(
        np.frombuffer(lecturer.page.get_by_alt_text("QR code").screenshot(), np.uint8), 0
    )
    link = cv2.QRCodeDetectorAruco().detectAndDecode(code)[0].removeprefix(f"{server.url}/")
    assert re.fullmatch(r"class\?join=[\w-]{22}", link)

    ada = join(visitor, server, link, "Ada", SHOTS[:3])
    twin = join(visitor, server, link, "ada", SHOTS[3:5]).sees("ada (2) in Vision <1>")
    lecturer.sees("2 students, 5 photos")
    ada.lacks("End the class", once="Withdraw").press("Open the class's gallery").sees("ada (2)")
    ada.lacks("Select all", once="Change your own photos").open("evaluate").sees("Eigenfaces, k")
    ada.open("landmarks").lacks("Edit one by one", once="Check your own points").open("train")
    ada.sees("of 2 people")

    join(visitor, server, link, "Late", SHOTS[6:8])
    ada.sees("2 photos of 1 person").sees("of 2 people").press("Include them").sees("of 3 people")
    outsider = visitor(server.url).open("class").lacks("Vision", once="Start a class")
    outsider.open(f"{link[:-3]}xyz").lacks("Vision", once="leads to no class")

    twin.press("Withdraw").press("Yes, delete").sees("You have withdrawn")
    ada.sees("Photos have left the class's gallery").sees("of 2 people")
    lecturer.sees("2 students, 5 photos").click(lecturer.tiles.last).fill("Name", "Lee").sees("Lee")
    private = lecturer.press("Your private link").text("?lecturer=").inner_text()

    server.stop(kill=True)
    server.start()
    ada.open().sees("Lee").open("identify").sees("Match 1: ")
    second = visitor(server.url).open(private.removeprefix(f"{server.url}/")).sees("2 students")
    assert "lecturer=" not in second.page.url
    second.press("Close joining")
    outsider.open(link).sees("has closed joining")
    with zipfile.ZipFile(downloaded(second, "Export the gallery")) as export:
        assert {name.split("/")[0] for name in export.namelist() if "/" in name} == {"Ada", "Lee"}

    lecturer.open("class").press("End the class").press("Yes, delete").sees("Start a class")
    ada.sees("has ended")
    expect(ada.tiles).to_have_count(0)
    assert not list(server.home.glob("classes/*"))


def started_class(visitor, server):
    lecturer = visitor(server.url).open("class").press("Start a class")
    return lecturer, lecturer.text("?join=").inner_text().removeprefix(f"{server.url}/")


def test_phones_are_let_in_without_a_terminal_and_see_no_stored_workspace(server, visitor):
    lecturer, link = started_class(visitor, server)
    lecturer.press("Let phones in").sees("Phones on your network can join")
    port = urlsplit(lecturer.text("?join=").inner_text()).port
    assert port != server.port
    lecturer.press("Fill the screen")
    assert lecturer.page.locator("dialog img").bounding_box()["height"] > 0.9 * LAPTOP["height"]
    lecturer.page.mouse.click(20, 20)

    server.stop(kill=True)
    server.start()
    lecturer.open("class").sees("Phones on your network can join")
    # Even with the owner's cookies, whoever comes this way is a visitor.
    cookies = [each for each in lecturer.page.context.cookies() if "owner" in each["name"]]
    phone = visitor(f"http://127.0.0.1:{port}", storage_state={"cookies": cookies})
    phone.open().lacks("saved on this computer", once="private to this browser")
    phone.open(link).fill("Your name", "Ada").sees("Photo 1 of 5")
    phone.go("Identify").sees("The class has no photos yet")
    lecturer.sees("1 student").press("Shut phones out").sees("No phone can reach")
    assert not responds(f"http://127.0.0.1:{port}/_stcore/health")


def test_arrivals_leave_the_lecturers_typing_and_a_students_results_alone(server, visitor):
    lecturer, link = started_class(visitor, server)
    ada, bo = (
        join(visitor, server, link, n, s) for n, s in (("Ada", SHOTS[:2]), ("Bo", SHOTS[3:6]))
    )
    lecturer.sees("2 students, 5 photos").click(lecturer.tiles.first)
    field = lecturer.page.get_by_label("Name", exact=True)
    field.fill("Ada Lo")
    queries = sample_files(1, 1, seed=3)
    ada.open("identify").tab("Many photos")
    files = ada.page.get_by_role("tabpanel").locator("input[type=file]").first
    files.set_input_files(uploads({"a.zip": zipped(queries)}))
    ada.sees("1 photo with 1 face")

    bo.click(bo.tiles.first).press("Delete this photo").sees("That photo is deleted")
    ada.sees("Photos have left the class's gallery").settle().sees("1 photo with")
    lecturer.page.wait_for_timeout(3500)
    lecturer.page.keyboard.type("velace\n")
    lecturer.sees("Ada Lovelace").settle().click(lecturer.tiles.first).press("Remove this photo")
    expect(bo.tiles).to_have_count(1)


def test_a_student_comes_back_in_another_browser_by_their_private_link(server, visitor):
    _, link = started_class(visitor, server)
    private = join(visitor, server, link, "Ada", SHOTS[:1]).text("?student=").inner_text()
    safari = visitor(server.url).open(private.removeprefix(f"{server.url}/")).sees("Ada in Our")
    assert "student=" not in safari.page.url
    safari.press("Withdraw").press("Yes, delete").sees("You have withdrawn")


def test_a_student_hears_at_once_of_no_face_and_taps_their_own_among_two(serve, visitor, london):
    server = serve()
    phone = join(visitor, server, started_class(visitor, server)[1], "Ada", [])
    two = np.hstack([np.asarray(Image.open(london / f"00{n}_03.jpg")) for n in (1, 2)])
    for pixels, told in (
        (np.full((300, 300), 90, np.uint8), "No face was found"),
        (two, "Tap your"),
    ):
        with phone.page.expect_file_chooser() as chooser:
            phone.button("Take a photo").click()
        chooser.value.set_files(uploads({"shot.jpg": saved(pixels, "JPEG")}))
        expect(phone.sees(told).sees("Photo 1 of 5").text(told)).to_be_in_viewport()
    phone.click(phone.tiles.last).sees("Photo 2 of 5")
