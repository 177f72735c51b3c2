"""Write tables and pictures as HTML, for the app, the report and notebooks."""

import base64
import html
from collections.abc import Iterable, Sequence
from typing import Any


class Picture(str):
    """This is a table's cell that is a data URI."""


def _cell(value: object) -> str:
    text = html.escape(str(value))
    return f'<img src="{text}" alt="" height="56">' if isinstance(value, Picture) else text


def html_table(rows: Sequence[dict[str, Any]]) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        start = (
            f'<{tag} style="padding:4px 20px 4px 0;text-align:left;border-bottom:1px solid #8884">'
        )
        return "<tr>" + "".join(f"{start}{_cell(c)}</{tag}>" for c in cells) + "</tr>"

    lines = [row("th", rows[0]), *(row("td", cells.values()) for cells in rows)] if rows else []
    table = f'<table style="border-collapse:collapse">{"".join(lines)}</table>'
    return f'<div style="overflow-x:auto">{table}</div>'


def data_uri(content: bytes, file_format: str) -> str:
    """Embed a picture, so that it has no URL on the server that another visitor could fetch."""
    return f"data:image/{file_format.lower()};base64,{base64.b64encode(content).decode()}"


def titled_table(title: str, rows: Sequence[dict[str, Any]]) -> str:
    return f"<p><b>{html.escape(title)}</b></p>{html_table(rows)}"
