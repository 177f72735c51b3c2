"""Run the pages without a browser. Tabs of one server share its files and its cache."""

import json
import re

from streamlit.testing.v1 import AppTest

from facerec.home import app_script
from facerec.hosting.ownership import Connection
from facerec.ui.state.access import server
from facerec.ui.state.session import Session
from tests.helpers import zipped

_ADDRESS = {"host": "localhost:8501", "origin": "http://localhost:8501"}
LOCAL = Connection("127.0.0.1", 8501, None, _ADDRESS, "http://localhost:8501/")
REMOTE = Connection("0.0.0.0", 8501, "192.0.2.7", {}, "")


class Boxes:
    """The warnings and errors that a test's pages showed, and the words that it looked for."""

    def __init__(self):
        self.shown, self.expected = set(), set()

    @property
    def unexpected(self):
        return {box for box in self.shown if not any(words in box for words in self.expected)}


def unescaped(text):
    return re.sub(r"\\(\W)|data:image[^\"]*", r"\1", text)


class Tab:
    boxes = Boxes()  # each test gets its own

    def __init__(self, connection=LOCAL, secret=None, token="t" * 43):
        self.app = AppTest.from_file(str(app_script()), default_timeout=120)
        self.session = self.app.session_state["session"] = Session(
            connection, secret, token, has_waited=True
        )
        self._commands = 0
        self.run()

    def run(self, widget=None):
        """As the page does by itself, it runs again when an import has come to rest."""
        (widget or self.app).run()
        while running := [job for job in self.session.private.imports if job.running]:
            assert running[0].resting.wait(120)
            self.app.run()
        while running := list(self.session.private.experiments):
            assert running[0].over.wait(120)
            self.app.run()
        assert not self.app.exception, "\n".join(self.app.exception[0].stack_trace)
        self.boxes.shown |= {unescaped(box.value) for box in (*self.app.warning, *self.app.error)}
        return self

    @property
    def workspaces(self):
        current = self.session
        return server().workspaces(
            current.connection, current.owner_secret, current.visitor_token, current.private
        )

    @property
    def workspace(self):
        return self.workspaces.open(self.session.workspace_id)

    @property
    def people(self):
        return {name: len(own) for name, own in self.workspace.collection().by_person.items()}

    def go(self, title):
        return self.run(self.app.switch_page(f"pages/{title.lower()}.py"))

    def widget(self, kind, label):
        found = [w for w in getattr(self.app, kind) if re.match(label, w.label)]
        assert found, f"no {kind} {label!r} among {[w.label for w in getattr(self.app, kind)]}"
        return found[-1]

    def press(self, label):
        return self.run(self.widget("button", label).click())

    def type(self, label, text):
        """Without Enter: it goes along with the next action."""
        self.widget("text_input", label).set_value(text)
        return self

    def set(self, kind, label, value):
        return self.run(self.widget(kind, label).set_value(value))

    def choose(self, label, value):
        return self.set("segmented_control", label, value)

    def choose_workspace(self, name):
        (chosen,) = (key for key, own in self.workspaces.names().items() if own == name)
        return self.set("selectbox", "Workspace", chosen)

    def tab(self, key, name):
        self.app.session_state[key] = name
        return self.run()

    def upload(self, files, at=-1):
        named = [(name, content, "application/octet-stream") for name, content in files.items()]
        uploader = self.app.file_uploader[at]
        return self.run(uploader.set_value(named if uploader.proto.multiple_files else named[0]))

    def add(self, files):
        return self.upload({"photos.zip": zipped(files)}).press(r"Add [\d,]+ photo")

    def component(self, key):
        found = [e for e in self.app.get("bidi_component") if e.key.startswith(key)]
        assert found, f"no {key!r} among {[e.key for e in self.app.get('bidi_component')]}"
        return found[0].key, json.loads(found[0].proto.json)[0]

    def tiles(self, key):
        return [tile for group in self.component(key)[1]["groups"] for tile in group["tiles"]]

    def command(self, key, *commands):
        return self.queue(key, *commands).run()

    def groups(self):
        return self.component("sorter")[1]["groups"]

    def in_group(self, place, **command):
        """Queue a command of the sorter's for the group at that place."""
        sorting, group = self.component("sorter")[1]["sorting"], self.groups()[place]
        about = {"sorting": sorting, "group": group["number"], "was": group["name"]}
        return self.queue("sorter", about | command)

    def name_group(self, place, name):
        return self.in_group(place, kind="name", name=name)

    def queue(self, key, *commands):
        """Send commands as a component does. They go along with the next action."""
        waiting = [c | {"number": self._commands + n} for n, c in enumerate(commands, start=1)]
        self._commands += len(commands)
        sent = {"commands": {"sender": self.session.id, "waiting": waiting}}
        self.app.session_state[self.component(key)[0]] = sent
        return self

    def click_tiles(self, key, *places, on=True):
        return self.command(key, {"ids": [self.tiles(key)[at]["id"] for at in places], "on": on})

    @property
    def text(self):
        """All that the page says, charts and sheets of pictures too."""
        kinds = ("markdown", "caption", "text", "error", "warning", "info", "success", "subheader")
        said = [element.value for kind in kinds for element in getattr(self.app, kind)]
        said += [f"{metric.label} {metric.value}" for metric in self.app.metric]
        said += [w.label for w in (*self.app.button, *self.app.expander, *self.app.status)]
        said += [element.proto.body for element in self.app.get("html")]
        said += [element.proto.spec for element in self.app.get("plotly_chart")]
        said += [
            element.proto.json for element in self.app.get("bidi_component") if element.key != "tab"
        ]
        return unescaped("\n".join(said))

    def may_warn(self, *texts):
        """Let warnings or errors with these words pass, in this test."""
        self.boxes.expected.update(texts)
        return self

    def sees(self, *texts):
        self.may_warn(*texts)
        for text in texts:
            assert text in self.text, f"{text!r} is not in:\n{self.text[:2500]}"
        return self

    def lacks(self, text):
        assert text not in self.text
        return self
