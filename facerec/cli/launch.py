"""Start Streamlit on the app, from a checkout or from an installed wheel."""

import os
import runpy
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from facerec.home import app_script


def launch(streamlit_options: list[str]) -> int:
    # The app's own config file outranks the user's, so carry their address over it.
    for folder in (Path.cwd(), Path.home()):
        with suppress(OSError, KeyError, tomllib.TOMLDecodeError):
            config = tomllib.loads((folder / ".streamlit" / "config.toml").read_text("utf-8"))
            os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", config["server"]["address"])
    sys.argv = ["streamlit", "run", str(app_script()), *streamlit_options]
    runpy.run_module("streamlit", run_name="__main__")
    return 0
