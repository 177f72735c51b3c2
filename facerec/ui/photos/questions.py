"""Ask what the files leave open: who is who, an encoding, an array or a shape."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st

from facerec._support.wording import people_count
from facerec.hosting.imports import ImportJob
from facerec.photos.containers.archive_names import ENCODINGS
from facerec.photos.names.naming import NOBODY
from facerec.ui.photos.uploading import QUICK_SECONDS
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.basic import plain

_NAMINGS_SHOWN = 7
_ARRAY_QUESTIONS = {
    "face_arrays": "Arrays that hold the faces",
    "label_arrays": "Arrays that say who is in them",
}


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
    for hint, label in _ARRAY_QUESTIONS.items():
        if hint in job.found.choices:
            _choose_arrays(job, hint, label, read_again)
    if job.found.notes:
        st.text("\n".join(job.found.notes))
    _suggest_merges(context, job)
    if len(job.found.namings) > 1 and not job.found.manifest:
        _choose_naming(context, job)


def _choose_arrays(job: ImportJob, hint: str, label: str, read_again: Callable[..., None]) -> None:
    if question := job.found.questions.get(hint):
        st.warning(plain(question), icon=":material/help:")
    key, options = f"{hint} {job.id}", job.found.choices[hint]
    st.session_state[key] = [name for name in getattr(job.hints, hint) if name in options]
    st.multiselect(
        label,
        options,
        key=key,
        on_change=lambda: read_again(**{hint: tuple(st.session_state[key])}),
    )


def _suggest_merges(context: Context, job: ImportJob) -> None:
    sizes = job.found.namings[0].sizes if job.found.namings else Counter()

    def merge(guesses: tuple[str, str], name: str) -> None:
        job.renamed |= dict.fromkeys(guesses, name)
        job.changed_by.append(context.session.id)

    for pair in job.found.likely_merges:
        names = [job.renamed.get(guess, guess) for guess in pair]
        if all(guess in sizes for guess in pair) and all(names) and names[0] != names[1]:
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                st.text(f"{names[0]} and {names[1]} look like one person.")
                for name in names:
                    action_button(context, f"Merge as {plain(name)}", merge, pair, name)


def _choose_naming(context: Context, job: ImportJob) -> None:
    found, key = job.found, f"naming {job.id}"
    if found.doubt:
        st.warning("Who is in each photo is a doubtful guess. Check it.", icon=":material/help:")
    # In an order of their own, so that the choices stay put when one is clicked.
    shown = [r for at, r in enumerate(found.namings) if at < _NAMINGS_SHOWN or not r.people]
    namings = {r.key: r for r in sorted(shown, key=lambda r: (not r.people, len(r.people), r.key))}

    def described(naming_key: str) -> str:
        if naming_key == NOBODY:
            return "Nobody yet: **sort by face**"
        before, _, rest = found.example(namings[naming_key]).rpartition("[")
        part, _, after = rest.partition("]")
        count = people_count(len(namings[naming_key].people))
        return f"{plain(before)}:blue-background[**{plain(part)}**]{plain(after)} · {count}"

    def use_naming() -> None:
        job.changed_by.append(context.session.id)
        if st.session_state[key] == NOBODY:  # then even the small faces are looked for
            job.read(dataclasses.replace(job.hints, people=NOBODY))
            job.resting.wait(QUICK_SECONDS)
        else:
            job.hints = dataclasses.replace(job.hints, people=None)
            found.use_naming(st.session_state[key])

    st.session_state[key] = found.namings[0].key
    st.radio(
        "Who is in each photo? The marked part names them.",
        list(namings),
        format_func=described,
        key=key,
        on_change=context.action(use_naming),
    )
