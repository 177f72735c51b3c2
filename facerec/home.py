"""Say where the app, its workspaces and its downloads are kept."""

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


def app_script() -> Path:
    """Give the app's main script, in an installed wheel or else in a checkout."""
    package = Path(__file__).parent
    packaged = package / "webapp" / "app.py"
    return packaged if packaged.exists() else package.parent / "app.py"
