"""Play a video file as the browser's camera, and watch what the live view answers."""

import cv2
import numpy as np

from tests.browser.driver import launch_browser

_WATCH = """
window.answers = [];
window.streams = [];
addEventListener("facerec-frame", (e) => answers.push({ ...e.detail, at: performance.now() }));
const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
if (open) navigator.mediaDevices.getUserMedia = async (wish) => {
    streams.push(await open(wish));
    return streams.at(-1);
};
"""
CAMERA_IS_ON = "streams.some((stream) => stream.active)"


def swaying(pictures, frames=60, size=(640, 480)):
    """Give frames in which these RGB pictures sway side by side, in one row or two."""
    rows = 1 if len(pictures) < 4 else 2
    columns = -(-len(pictures) // rows)
    width, height = size[0] // columns, size[1] // rows
    for frame in range(frames):
        scene = np.full((size[1], size[0], 3), 120, np.uint8)
        for at, picture in enumerate(pictures):
            phase = 2 * np.pi * frame / frames + at
            middle = np.array(picture.shape[1::-1]) / 2
            matrix = cv2.getRotationMatrix2D(middle, 7 * np.sin(phase), 1.1 * height / len(picture))
            matrix[:, 2] += (width / 2, height / 2) - middle + (0.07 * width * np.cos(phase), 0)
            top, left = at // columns * height, at % columns * width
            scene[top : top + height, left : left + width] = cv2.warpAffine(
                picture, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE
            )
        yield scene


def browser_filming(playwright, path, frames):
    """Start a browser whose camera shows these frames over and over, 30 to a second."""
    frames = list(frames)
    with path.open("wb") as file:
        file.write(b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\n" % frames[0].shape[1::-1])
        for frame in frames:
            file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420).tobytes())
    return launch_browser(playwright, f"--use-file-for-fake-video-capture={path}")


def watched(tab):
    tab.page.add_init_script(_WATCH)
    return tab


def open_live(tab):
    """The page is never idle while the camera runs, so this waits for nothing."""
    tab.page.get_by_role("tab", name="Live").click()
    return tab


def next_answers(tab, count):
    tab.page.evaluate("answers.length = 0")
    tab.page.wait_for_function(f"answers.length >= {count}", timeout=120_000)
    return tab.page.evaluate("answers")
