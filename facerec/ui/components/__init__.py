"""The app's own Streamlit components. Each touches only its own element."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st

from facerec.ui import internals

Command: TypeAlias = dict[str, Any]
_FOLDER = Path(__file__).parent


def component(name: str) -> Callable[..., Any]:
    return _registered(name, internals.component_registry())


@cache
def _registered(name: str, registry: object) -> Callable[..., Any]:
    style = _FOLDER / f"{name}.css"
    return st.components.v2.component(
        f"facerec_{name}",
        html='<div class="root"></div>',
        js="".join((_FOLDER / f"{part}.js").read_text("utf-8") for part in ("shared", name)),
        css=style.read_text("utf-8") if style.exists() else None,
    )
