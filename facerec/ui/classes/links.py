"""Make a class's links and their QR codes."""

import segno
import streamlit as st

from facerec.hosting.classes import address_for_others
from facerec.ui.components import show_component
from facerec.ui.state.access import server
from facerec.ui.state.context import Context

JOIN, LECTURER, STUDENT = "join", "lecturer", "student"  # the links' parameters


def link_with(context: Context, parameter: str, key: str) -> str:
    connection, base_path = context.session.connection, st.get_option("server.baseUrlPath")
    address = address_for_others(connection, base_path, server().classes.relay_port)
    return f"{address}/class?{parameter}={key}"


def show_code(link: str, description: str, caption: str, faded: bool = False) -> None:
    """Show a link as a QR code that can fill the screen, and as text."""
    picture = segno.make(link, error="m").png_data_uri(scale=12)
    data = {"picture": picture, "description": description, "caption": caption, "faded": faded}
    show_component("projector", description, data)
    st.code(link, None, wrap_lines=True)
