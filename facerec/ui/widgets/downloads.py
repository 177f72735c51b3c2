"""Send files for the user. They travel over the page's own connection, so none has a URL."""

import io
import json
import secrets
from collections.abc import Callable, Sequence
from typing import IO, Any

import streamlit as st

from facerec._support.tables import csv_bytes
from facerec.limits import MB
from facerec.ui.components import show_component
from facerec.ui.widgets.basic import problems_shown

LARGEST_DOWNLOAD = 500 * MB  # the server and the browser each hold it in memory
_PART_BYTES = 8 * MB
# Without a type, phones add .txt. Windows's own table, which `mimetypes` reads, is often wrong.
_TYPES = {"csv": "text/csv", "html": "text/html", "zip": "application/zip", "png": "image/png"}


def download(label: str, file_name: str, make: Callable[[], bytes], **style: Any) -> None:
    """Offer a file, which is made only when it is asked for."""
    with st.container(width="content", gap=None):
        if st.button(label, icon=":material/download:", **style):
            with problems_shown():
                with st.spinner("Preparing the file…"):
                    content = make()
                _send(file_name, content)


def download_csv(
    label: str, file_name: str, rows: Callable[[], Sequence[dict[str, Any]]], **style: Any
) -> None:
    download(label, file_name, lambda: csv_bytes(rows()), **style)


def written_by(write: Callable[[IO[bytes]], object]) -> bytes:
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def _send(file_name: str, content: bytes) -> None:
    starts = range(0, max(len(content), 1), _PART_BYTES)
    about = {"id": secrets.token_hex(8), "name": file_name, "parts": len(starts)}
    about["type"] = _TYPES.get(file_name.rpartition(".")[2], "application/octet-stream")
    for part, start in enumerate(starts):
        header = json.dumps(about | {"part": part}).encode()
        data = b"\n".join([header, content[start : start + _PART_BYTES]])
        show_component("download", f"{about['id']} {part}", data, height=0)
