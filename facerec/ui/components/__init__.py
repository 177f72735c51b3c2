"""Register the app's own Streamlit components. Each touches only its own element."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st

Command: TypeAlias = dict[str, Any]
_ALSO_NEEDS = {"editor": ("surface",), "camera": ("jpeg",), "live": ("jpeg",)}
_FOLDER = Path(__file__).parent


@cache
def component(name: str) -> Callable[..., Any]:
    scripts = "shared", *_ALSO_NEEDS.get(name, ()), name
    style = _FOLDER / f"{name}.css"
    return st.components.v2.component(
        f"facerec_{name}",
        html='<div class="root"></div>',
        js="".join((_FOLDER / f"{part}.js").read_text("utf-8") for part in scripts),
        css=style.read_text("utf-8") if style.exists() else None,
    )
