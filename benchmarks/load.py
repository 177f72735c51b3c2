"""Put thirty visitors at once on one hosted server.

They speak Streamlit's WebSocket protocol directly: thirty browsers would take the server's cores.
"""

import json
import secrets
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.common import heading, ms, row
from tests.browser.driver import Server, wait_until

VISITORS = 30
IDLE_MINUTES = 0.4
CLICK = {"trigger_value": True}


class Visitor:
    def __init__(self, socket, pause):
        self.socket, self.pause, self.id = socket, pause, secrets.token_hex(8)
        self.widgets, self.pages, self.seconds, self.errors = {}, {}, [], []
        self.polls, self.page, self.query = {}, "", ""

    def act(self, page, expected, values=None):
        """Open a page, or set widgets on it by their labels, and wait until it is complete."""
        self.rest(self.pause())
        self.page, self.polls = self.pages.get(page, ""), {}
        request = self.request()
        for label, value in (values or {}).items():
            request.rerun_script.widget_states.widgets.add(id=self.widgets[label], **value)
        started = time.perf_counter()
        received = self.answer_to(request)
        self.seconds.append(time.perf_counter() - started)
        if expected.encode() not in received:
            self.errors.append(f"{page} lacks {expected!r}")
        return received

    def rest(self, seconds):
        """Wait, while the browser reruns the parts of the page that watch for news."""
        until = time.monotonic() + seconds
        while (now := time.monotonic()) < until:
            for fragment, (interval, due) in list(self.polls.items()):
                if due < now:
                    self.polls[fragment] = interval, now + interval
                    self.answer_to(self.request(fragment_id=fragment, is_auto_rerun=True))
            time.sleep(0.1)

    def request(self, **more):
        state = ClientState(page_script_hash=self.page, query_string=self.query, **more)
        return BackMsg(rerun_script=state)

    def hello(self):
        """Give a new tab's answer to the first question of its session."""
        request, command = self.request(), {"kind": "hello", "state": {}, "reloaded": True}
        sent = {"sender": self.id, "waiting": [command | {"orphans": [], "number": 1}]}
        states = request.rerun_script.widget_states.widgets
        states.add(id=self.widgets["facerec_tab"], json_value=json.dumps({"commands": sent}))
        return request

    def answer_to(self, request):
        self.socket.send(request.SerializeToString())
        received = b""
        while True:
            received += (content := self.socket.recv(timeout=120))
            message = ForwardMsg.FromString(content)
            self.pages |= {p.page_name: p.page_script_hash for p in message.navigation.app_pages}
            if poll := message.auto_rerun.interval:
                self.polls[message.auto_rerun.fragment_id] = poll, time.monotonic() + poll
            element = message.delta.new_element
            if (kind := element.WhichOneof("type")) in ("button", "number_input", "text_input"):
                widget = getattr(element, kind)
                self.widgets[widget.label] = widget.id
            if kind == "bidi_component":
                self.widgets[element.bidi_component.component_name] = element.bidi_component.id
                if "asksForHello" in element.bidi_component.json:
                    self.socket.send(self.hello().SerializeToString())
            if kind == "exception" or element.alert.format in (Alert.ERROR, Alert.WARNING):
                self.errors.append(str(element))
            early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.HasField("script_finished") and not early:
                return received


def connected(server):
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    return connect(
        address, subprotocols=["streamlit"], origin=server.url, max_size=None, proxy=None
    )


@contextmanager
def memory_of(server):
    """Sample a process's megabytes all along."""
    process, memory, finished = psutil.Process(server.process.pid), [], threading.Event()

    def watch():
        while not finished.wait(0.05):
            memory.append(process.memory_info().rss / 1024**2)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield memory
    finally:
        finished.set()
        watcher.join()
        server.stop()


def journey(server, number, longest_pause):
    random = np.random.default_rng(number)
    with connected(server) as socket:
        visitor = Visitor(socket, lambda: random.uniform(0, longest_pause))
        visitor.act("Photos", "Load the sample")
        visitor.act("Photos", "Mean face", {"Load the sample": CLICK})
        visitor.act("Train", "trained on 96 photos")
        count = 2 + number % 4
        changed = {"Training photos per person": {"double_value": count}}
        visitor.act("Train", f"trained on {16 * count} photos", changed)
        visitor.act("Evaluate", f"of {128 - 16 * count}")
        visitor.act("Identify", "Ranked matches")
        visitor.act("Identify", "Match 2", {"Next match": CLICK})
    return visitor


def crowd(home, title, longest_pause):
    server = Server(home, FACEREC_HOSTED="1", FACEREC_IDLE_MINUTES=str(IDLE_MINUTES))
    with memory_of(server) as memory:
        with ThreadPoolExecutor(VISITORS) as pool:
            visitors = list(pool.map(lambda n: journey(server, n, longest_pause), range(VISITORS)))
        wait_until(lambda: not list(home.glob("visitors/*/data/*")), 120)
        time.sleep(2)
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
