"""Provide small pieces that several pages use."""

import html
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from facerec._support.markup import html_table
from facerec.errors import FacerecError

Item = TypeVar("Item")


def plain(text: str) -> str:
    """Escape users' text, for anywhere that Streamlit reads Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    # Addresses become links even when escaped, unless something such as an empty span parts them.
    return re.sub(r"(?i)(?<=\\:\\/)(?=\\/)|(?<=www)(?=\\\.)|(?<=\S)(?=\\@)", ":small[]", escaped)


def headline(text: str, detail: str = "") -> None:
    st.html(
        f'<h3 style="margin:0;overflow-wrap:anywhere">{html.escape(text)}</h3>'
        f'<div style="opacity:.75">{html.escape(detail)}</div>'
    )


def table(rows: Sequence[dict[str, Any]]) -> None:
    """Show a table. Unlike `st.table`, it leaves text as typed and loads no data-frame library."""
    st.html(html_table(rows))


@contextmanager
def problems_shown() -> Iterator[None]:
    try:
        yield
    except FacerecError as problem:
        st.warning(plain(str(problem)), icon=":material/info:")


def paged(items: Sequence[Item], per_page: int, key: str) -> Sequence[Item]:
    pages = math.ceil(len(items) / per_page)
    page = st.pagination(pages, key=f"{key} page of {pages}") if pages > 1 else 1
    return items[(page - 1) * per_page : page * per_page]


def open_tab(tabs: Mapping[str, Callable[[Item], None]], given: Item, key: str) -> None:
    """Show tabs of which only the open one runs, on `given`."""
    shown = st.tabs(list(tabs), key=key, on_change="rerun")
    for tab, show in zip(shown, tabs.values(), strict=True):
        if tab.open:
            with tab, problems_shown():
                show(given)


def open_view(views: Mapping[str, Callable[[Item], None]], given: Item) -> None:
    """Show a choice of views within a tab, of which only the chosen one runs."""
    names = list(views)
    chosen = st.segmented_control(
        "View", names, default=names[0], required=True, wrap=True, label_visibility="collapsed"
    )
    views[chosen](given)


def how_it_works(sentences: str, equation: str) -> None:
    with st.expander("How it works", icon=":material/functions:"):
        st.write(sentences)
        st.latex(equation)
