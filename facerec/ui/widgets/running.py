"""Show the command that runs a download, in a way that works however facerec was installed."""

import shlex
import sys

import streamlit as st

from facerec.home import app_script
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import plain


def show_command(context: Context, saving: str, *arguments: str) -> None:
    """Say where to save the files, and give the Python command to run there.

    Python finds facerec beside app.py even where only its requirements were installed.
    """
    folder, python = "facerec's own folder, beside app.py", "python"
    if not context.workspaces.temporary:  # a visitor's computer is another one
        python = sys.executable
        is_checkout = (app_script().parent / "facerec").is_dir()
        folder = str(app_script().parent) if is_checkout else "any folder"
    st.markdown(plain(f"{saving} in {folder}. Then run this in a terminal there:"))
    st.code(" ".join(map(_quoted, [python, *arguments])), "bash", wrap_lines=True)


def _quoted(argument: str) -> str:
    if sys.platform == "win32":
        return f'"{argument}"' if " " in argument else argument
    return shlex.quote(argument)
