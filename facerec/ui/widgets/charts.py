"""Show a Plotly figure, and offer it as a picture and as a table."""

from functools import partial
from typing import Any

import streamlit as st

from facerec.ui.widgets.downloads import download_csv
from facerec.ui.widgets.figures import Figure, data_rows

# No button may send a chart, with its names and faces, to Plotly's cloud.
PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def chart(figure: Figure, name: str, selectable: bool = False) -> list[Any]:
    """Show a chart, and give the custom data of the selected points."""
    file_name, solid = name.split(":")[0], "scene" in figure["layout"]
    tools = ["resetCameraDefault3d"] if solid else ["zoom2d", "pan2d", "resetScale2d"]
    if selectable and not solid:
        tools.insert(0, "select2d")
    config = PLOTLY_CONFIG | {
        # Listed, as `client.disableDataExport` takes the camera out of the usual set.
        "modeBarButtons": [["toImage", *tools]],
        "displayModeBar": True,
        "toImageButtonOptions": {"filename": file_name, "scale": 2},
    }
    selected = []
    with st.container(gap=None):
        if selectable:
            event = st.plotly_chart(figure, key=name, config=config, on_select="rerun")
            selected = [p["customdata"] for p in event["selection"]["points"] if "customdata" in p]
        else:
            st.plotly_chart(figure, key=name, config=config)
        if any("x" in trace for trace in figure["data"]):
            rows, key = partial(data_rows, figure), f"data of {name}"
            download_csv("Data (CSV)", f"{file_name}.csv", rows, key=key, type="tertiary")
    return selected
