"""Three small Streamlit components. Each touches only its own element."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime


def component(name: str) -> Callable[..., Any]:
    return _registered(name, id(runtime.get_instance()))


@cache
def _registered(name: str, server: int) -> Callable[..., Any]:
    script = Path(__file__).with_name(f"{name}.js")
    style = script.with_suffix(".css")
    return st.components.v2.component(
        f"facerec_{name}",
        html='<div class="root"></div>',
        js=script.read_text("utf-8"),
        css=style.read_text("utf-8") if style.exists() else None,
    )
