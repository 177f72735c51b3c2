"""Identify photos by the hundred."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from facerec._support.markup import Picture, data_uri
from facerec._support.wording import count_of
from facerec.photos.containers.listing import Hints, Listing
from facerec.photos.photo import natural_key
from facerec.recognition.batch import Batch, table_row
from facerec.recognition.verdicts import Verdict
from facerec.ui.identify.limits import show_limits
from facerec.ui.photos.preview import show_skipped
from facerec.ui.photos.uploading import Lister, ask_for_files
from facerec.ui.progress import progress_bar
from facerec.ui.state.context import Context
from facerec.ui.widgets.basic import paged, table
from facerec.ui.widgets.downloads import download, download_csv, written_by

_ROWS_PER_PAGE = 50


@dataclass
class _Asked:
    """This is a batch of queries. `model` tells which model gave the answers."""

    list_files: Lister
    listing: Listing | None = None
    model: Hashable = None
    batch: Batch | None = None
    done: bool = False

    def forget_answers(self) -> None:
        """Drop the names and the model. The photos stay, to be identified again."""
        self.batch = None


def many_photos(context: Context) -> None:
    private, lab = context.session.private, context.enrolled

    def take(label: str, list_files: Lister) -> None:
        private.batch = _Asked(list_files)

    ask_for_files(context, "Photos or archives. They are not stored.", take, "queries")
    asked: _Asked | None = private.batch
    if asked is None:
        return
    with st.container():
        model = lab.dataset.key, lab.settings, lab.method
        if asked.batch is None or asked.model != model:
            asked.batch, asked.model, asked.done = (
                Batch(lab.identifier, 1, pictures={}),
                model,
                False,
            )
        if not asked.done:
            with progress_bar() as progress, context.heavy_job():
                asked.listing = asked.listing or asked.list_files(Hints(), progress)
                asked.batch.read(asked.listing, progress)
            asked.done = True
    _show(context, asked.batch)


def _show(context: Context, batch: Batch) -> None:
    faces, found = list(batch.faces()), batch.found
    verdicts = Counter(str(face.verdict) for _, _, face in faces)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common())
    seen = sum(face.verdict is not Verdict.NO_FACE for _, _, face in faces)
    heading = f"{count_of(len(found.photos), 'photo')} with {count_of(seen, 'face')}"
    st.markdown(f"**{heading}:** {counts or 'nothing to identify'}.")
    if Verdict.UNCALIBRATED in verdicts:
        st.caption(
            "“Uncalibrated” means that only the nearest match is known. It could be a stranger, so "
            "such a photo is not filed under that name."
        )
    show_limits(context, batch.identifier)
    show_skipped(found.skipped)
    if not faces:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        verdict = st.selectbox("Verdict", list(verdicts), None, placeholder="Any", width=170)
        people = sorted(
            {face.recognised for _, _, face in faces if face.recognised}, key=natural_key
        )
        person = st.selectbox("Person", people, None, placeholder="Anyone", width=220)
        rows = [table_row(found.locations[photo.id], n, face) for photo, n, face in faces]
        download_csv("Table (CSV)", "identified.csv", lambda: rows)
        download(
            "Sorted by person (.zip)", "by-person.zip", lambda: written_by(batch.write_by_person)
        )
    chosen = [
        (photo, number, face)
        for photo, number, face in faces
        if verdict in (None, face.verdict) and person in (None, face.recognised)
    ]
    table(
        [
            {
                "Face": Picture(data_uri((batch.pictures or {})[photo.id][number - 1], "JPEG")),
                "Answer": face.headline.removeprefix("This is "),
                "Distance": f"{face.matches[0].distance:.4g}" if face.matches else "",
                "File": found.locations[photo.id],
            }
            for photo, number, face in paged(chosen, _ROWS_PER_PAGE, "identified")
        ]
    )
