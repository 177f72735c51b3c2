"""Where workspaces and downloads are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    chosen = os.environ.get("FACEREC_HOME")
    return (
        Path(chosen).expanduser().absolute()
        if chosen
        else user_data_path("facerec", appauthor=False)
    )
