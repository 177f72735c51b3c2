"""Each fails when Streamlit changes something that facerec/ui/internals.py relies on."""

import inspect
import re
from importlib.util import find_spec
from pathlib import Path

import pytest
import streamlit
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.testing.v1 import AppTest
from streamlit.web.server.starlette import starlette_routes

from facerec.ui import internals

ROOT = Path(__file__).parents[1]


def test_nothing_else_reaches_into_streamlit():
    inside = re.compile(r"streamlit\.\w|from streamlit import|data-testid|\.st[A-Z]")
    files = [*ROOT.glob("pages/*.py"), *ROOT.glob("facerec/**/*.py"), *ROOT.glob("facerec/**/*.js")]
    assert [file.name for file in files if inside.search(file.read_text("utf-8"))] == [
        "internals.py"
    ]


@pytest.mark.parametrize("selector", [internals.MAIN_COLUMN, internals.CAPTION])
def test_styled_elements_have_their_names(selector):
    name = re.search(r"st[A-Z]\w+", selector)[0]
    scripts = Path(streamlit.__file__).parent.glob("static/static/js/*.js")
    assert any(name.encode() in script.read_bytes() for script in scripts)


def test_the_canvas_has_the_parts_that_the_editor_uses():
    folder = Path(find_spec("streamlit_drawable_canvas").origin).parent
    script = "".join(path.read_text("utf-8") for path in folder.rglob("*.js"))
    for part in ("top", "toolbar", "send", "reset"):
        assert re.sub(r'^\.|\[aria-label="|"\]', "", internals.FOR_THE_CANVAS[part]) in script


def test_uploads_are_released(monkeypatch):
    def page():
        import streamlit as st

        from facerec.ui import internals

        internals.release_uploads(st.file_uploader("Files", accept_multiple_files=True))

    left, remove = [], MemoryUploadedFileManager.remove_file

    def watched(manager, session_id, file_id):
        remove(manager, session_id, file_id)
        left.append(manager.get_files(session_id, [file_id]))

    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", watched)
    app = AppTest.from_function(page, default_timeout=60).run()
    assert not app.file_uploader[0].set_value([("a.png", b"1", "image/png")]).run().exception
    assert left == [[]]


def test_the_upload_limit_can_be_lowered_and_is_read_for_each_request():
    before = streamlit.get_option("server.maxUploadSize")
    try:
        for asked in (3, 50):
            internals.limit_uploads(asked)
            assert streamlit.get_option("server.maxUploadSize") == 3
    finally:
        internals.set_option("server.maxUploadSize", before)
    handler = inspect.getsource(starlette_routes).partition("async def _upload_put")[2]
    assert 'get_option("server.maxUploadSize")' in handler
