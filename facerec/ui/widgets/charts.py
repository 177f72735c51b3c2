"""Show a Plotly figure."""

from typing import Any

import streamlit as st

from facerec.ui.internals import UncheckedFigure
from facerec.ui.widgets.figures import Figure

# No button may send a chart, with its names and faces, to Plotly's cloud.
PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False}


def chart(figure: Figure, name: str, selectable: bool = False) -> list[Any]:
    """Returns the custom data of the selected points."""
    config = PLOTLY_CONFIG | {"toImageButtonOptions": {"filename": name.split(":")[0], "scale": 2}}
    if not selectable:
        st.plotly_chart(UncheckedFigure(figure), key=name, config=config)
        return []
    event = st.plotly_chart(UncheckedFigure(figure), key=name, config=config, on_select="rerun")
    return [point["customdata"] for point in event["selection"]["points"] if "customdata" in point]
