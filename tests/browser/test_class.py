"""A lecturer and three phones."""

import re
import zipfile

import cv2
import numpy as np
from playwright.sync_api import expect

from facerec.samples.drawn import drawn_photos
from tests.browser.driver import PHONE
from tests.browser.support import downloaded, uploads
from tests.helpers import saved

SHOTS = list(drawn_photos(3, 3))


def join(visitor, server, link, name, shots):
    phone = visitor(server.url, viewport=PHONE, has_touch=True, is_mobile=True)
    phone.page.add_init_script("delete Navigator.prototype.mediaDevices")  # as on plain HTTP
    phone.open(link).sees("Your classmates will see").fill("Your name", name)
    for number, (_, pixels, points_xy) in enumerate(shots, 1):
        with phone.sees(f"Photo {number} of 5").page.expect_file_chooser() as chooser:
            phone.button("Take a photo").click()
        chooser.value.set_files(uploads({"shot.jpg": saved(pixels, "JPEG")}))
        phone.sees("Click point 1 of 5").click_points(points_xy, 200, pause_ms=20)
        phone.press("Done")
    return phone


def test_a_class_from_its_start_to_its_end(server, visitor):
    lecturer = visitor(server.url).open("class").sees("--server.address 0.0.0.0")
    lecturer.fill("Name of the class", "Vision <1>").sees("0 students")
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
    ada.sees("That class has ended")
    expect(ada.tiles).to_have_count(0)
    assert not list(server.home.glob("classes/*"))
