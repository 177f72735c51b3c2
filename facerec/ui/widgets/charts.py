"""Show a Plotly figure."""

from functools import cache
from typing import Any

import plotly.graph_objects
import plotly.io
import streamlit as st

from facerec.ui.widgets.figures import Figure

# No button may send a chart, with its names and faces, to Plotly's cloud.
PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


class _Unchecked(plotly.graph_objects.Figure):  # type: ignore[misc]
    """Skips Plotly's validation, which takes longer than the rest of a page. The tests run it."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure

    def to_dict(self) -> Figure:
        return self._figure | {"layout": self._figure["layout"] | {"template": _theme()}}


@cache
def _theme() -> dict[str, Any]:
    return plotly.io.templates["streamlit"].to_plotly_json()


def chart(figure: Figure, name: str, selectable: bool = False) -> list[Any]:
    """Returns the custom data of the selected points."""
    config = PLOTLY_CONFIG | {"toImageButtonOptions": {"filename": name.split(":")[0], "scale": 2}}
    if not selectable:
        st.plotly_chart(_Unchecked(figure), key=name, config=config)
        return []
    event = st.plotly_chart(_Unchecked(figure), key=name, config=config, on_select="rerun")
    return [point["customdata"] for point in event["selection"]["points"] if "customdata" in point]
