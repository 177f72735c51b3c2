"""Register the app's own Streamlit components. Each touches only its own element."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import streamlit as st

Command: TypeAlias = dict[str, Any]
_ALSO_NEEDS = {"editor": ("surface",), "camera": ("jpeg",), "live": ("jpeg",)}
_FOLDER = Path(__file__).parent


def show_component(name: str, key: str, data: dict[str, Any] | bytes, **options: Any) -> None:
    """Show a component, whose script's `show` function gets the data."""
    # Streamlit would load pandas to look for tables in a bare dictionary. shared.js unwraps it.
    _registered(name)(key=key, data=data if isinstance(data, bytes) else [data], **options)


@cache
def _registered(name: str) -> Callable[..., Any]:
    scripts = "shared", *_ALSO_NEEDS.get(name, ()), name
    style = _FOLDER / f"{name}.css"
    return st.components.v2.component(
        f"facerec_{name}",
        html='<div class="root"></div>',
        js="".join((_FOLDER / f"{part}.js").read_text("utf-8") for part in scripts),
        css=style.read_text("utf-8") if style.exists() else None,
    )
