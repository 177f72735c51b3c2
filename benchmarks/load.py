"""Thirty visitors at once on one hosted server.

They speak Streamlit's WebSocket protocol directly: thirty browsers would take the server's cores.
"""

import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.common import heading, ms, row
from tests.browser.driver import Server, wait_until

VISITORS = 30
IDLE_MINUTES = 0.4


class Visitor:
    def __init__(self, socket, pause):
        self.socket, self.pause = socket, pause
        self.widgets, self.pages, self.seconds, self.errors = {}, {}, [], []

    def act(self, page, expected, label=None, **value):
        """Open a page, or set a widget on it, and wait until the page is complete."""
        time.sleep(self.pause())
        request = BackMsg()
        request.rerun_script.page_script_hash = self.pages.get(page, "")
        if label:
            request.rerun_script.widget_states.widgets.add(id=self.widgets[label], **value)
        started, received = time.perf_counter(), b""
        self.socket.send(request.SerializeToString())
        while True:
            received += (content := self.socket.recv(timeout=120))
            message = ForwardMsg.FromString(content)
            self.pages |= {p.page_name: p.page_script_hash for p in message.navigation.app_pages}
            element = message.delta.new_element
            if (kind := element.WhichOneof("type")) in ("button", "number_input"):
                widget = getattr(element, kind)
                self.widgets[widget.label] = widget.id
            if kind == "exception" or element.alert.format in (Alert.ERROR, Alert.WARNING):
                self.errors.append(str(element))
            if (
                message.HasField("script_finished")
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            ):
                break
        self.seconds.append(time.perf_counter() - started)
        if expected.encode() not in received:
            self.errors.append(f"{page} lacks {expected!r}")


def journey(server, number, longest_pause):
    random = np.random.default_rng(number)
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    with connect(
        address, subprotocols=["streamlit"], origin=server.url, max_size=None, proxy=None
    ) as socket:
        visitor = Visitor(socket, lambda: random.uniform(0, longest_pause))
        visitor.act("Photos", "Load the sample")
        visitor.act("Photos", "128 photos", "Load the sample", trigger_value=True)
        visitor.act("Train", "trained on 96 photos")
        count = 2 + number % 4
        visitor.act(
            "Train",
            f"trained on {16 * count} photos",
            "Training photos per person",
            double_value=count,
        )
        visitor.act("Evaluate", f"of {128 - 16 * count}")
        visitor.act("Identify", "Ranked matches")
        visitor.act("Identify", "Match 2", "Next match", trigger_value=True)
    return visitor


def crowd(home, title, longest_pause):
    server = Server(home, FACEREC_HOSTED="1", FACEREC_IDLE_MINUTES=str(IDLE_MINUTES))
    process, memory, finished = psutil.Process(server.process.pid), [], threading.Event()

    def watch():
        while not finished.wait(0.05):
            memory.append(process.memory_info().rss / 1024**2)

    threading.Thread(target=watch).start()
    try:
        with ThreadPoolExecutor(VISITORS) as pool:
            visitors = list(pool.map(lambda n: journey(server, n, longest_pause), range(VISITORS)))
        wait_until(lambda: not list(home.glob("visitors/*/data/*")), 120)
        time.sleep(2)
    finally:
        finished.set()
        server.stop()
    seconds = np.concatenate([visitor.seconds for visitor in visitors])
    errors = [error for visitor in visitors for error in visitor.errors]
    times = map(ms, np.percentile(seconds, [50, 95, 100]))
    row(title, len(errors), *times, f"{max(memory):,.0f} MB", f"{memory[-1]:,.0f} MB")
    if errors:
        print(errors[0])


def main():
    heading(
        f"{VISITORS} visitors on a cold server, seven interactions each",
        *(
            "Pause before each",
            "Errors",
            "Median",
            "95th percentile",
            "Slowest",
            "Peak memory",
            "After expiry",
        ),
    )
    with tempfile.TemporaryDirectory() as scratch:
        crowd(Path(scratch, "class"), "0 to 2 s", 2)
        crowd(Path(scratch, "stampede"), "None", 0)
