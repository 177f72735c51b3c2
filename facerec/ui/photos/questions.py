"""What the preview asks where the files do not say: who is who, an encoding, a shape."""

import dataclasses
from typing import Any

import streamlit as st

from facerec._support.wording import people_count
from facerec.hosting.imports import ImportJob
from facerec.photos.zip_names import ENCODINGS
from facerec.ui.photos.uploading import QUICK_SECONDS
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import plain

_READINGS_SHOWN = 7


def ask_questions(context: Context, job: ImportJob) -> None:
    questions = job.found.questions

    def read_again(**answer: Any) -> None:
        job.read(dataclasses.replace(job.hints, **answer))
        job.resting.wait(QUICK_SECONDS)

    if "zip_encoding" in questions or job.hints.zip_encoding:
        key = f"encoding {job.id}"
        st.selectbox(
            plain(questions.get("zip_encoding", "")) + " If the names look wrong, choose another.",
            list(ENCODINGS),
            index=None,
            format_func=lambda encoding: f"{ENCODINGS[encoding][0]} ({encoding})",
            key=key,
            on_change=lambda: read_again(zip_encoding=st.session_state[key]),
        )
    if "shape" in questions:

        def use_shape() -> None:
            read_again(shape=(st.session_state["face height"], st.session_state["face width"]))

        with st.form("shape"), st.container(horizontal=True, vertical_alignment="bottom"):
            st.text(questions["shape"])
            for side in ("width", "height"):
                st.number_input(side.capitalize(), 1, value=64, key=f"face {side}", width=130)
            action_button(context, "Use this size", use_shape, submits=True)
    if len(job.found.readings) > 1 and not job.found.manifest:
        _choose_reading(context, job)


def _choose_reading(context: Context, job: ImportJob) -> None:
    found, key = job.found, f"reading {job.id}"
    if found.doubt:
        st.warning("Who is in each photo is a doubtful guess. Check it.", icon=":material/help:")
    # In an order of their own, so that the choices stay put when one is clicked.
    shown = [r for at, r in enumerate(found.readings) if at < _READINGS_SHOWN or not r.people]
    readings = {r.key: r for r in sorted(shown, key=lambda r: (not r.people, len(r.people), r.key))}

    def described(reading_key: str) -> str:
        before, _, rest = found.example(readings[reading_key]).rpartition("[")
        part, _, after = rest.partition("]")
        count = people_count(len(readings[reading_key].people))
        return f"{plain(before)}:blue-background[**{plain(part)}**]{plain(after)} · {count}"

    def use_reading() -> None:
        found.use_reading(st.session_state[key])
        job.changed_by.append(context.session.id)

    st.session_state[key] = found.readings[0].key
    st.radio(
        "Who is in each photo? The marked part names them.",
        list(readings),
        format_func=described,
        key=key,
        on_change=context.action(use_reading),
    )
