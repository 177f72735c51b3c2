"""Show why a query got its match."""

import numpy as np
import streamlit as st

from facerec._support.arrays import Array
from facerec.errors import OutOfDateError
from facerec.lab import insights
from facerec.lab.lab import Lab
from facerec.methods.eigenfaces import Eigenfaces
from facerec.photos.photo import Photo
from facerec.recognition.queries import Query
from facerec.ui.explore import figures
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works, plain
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.pictures import picture_uri, signed_uri
from facerec.ui.widgets.query import choose_query
from facerec.ui.widgets.tiles import Tile, show_tiles

_CHARTED, _PICTURED = 12, 4


@fragment
def why(context: Context) -> None:
    chosen = choose_query(context)
    explain(chosen.lab, chosen.query, chosen.photo.person if chosen.photo else None)


def explain_test_photo(context: Context, photo: Photo) -> None:
    photos = context.lab.dataset.photos
    if photo not in photos:
        raise OutOfDateError("That photo has been changed or deleted meanwhile.")
    explain(context.lab, context.lab.query(photos.index(photo)), photo.person)


def explain(lab: Lab, query: Query, true_person: str | None, place: int = 0) -> None:
    """Explain a match. The chosen method ranks it at `place`, and eigenfaces take it apart."""
    dataset, model, eigen = lab.dataset, lab.model, lab.eigenspace.model
    ranking = model.rank(query.face(lab.identifier.cropper)[None])
    indices, people = ranking.indices[0], ranking.people[0]
    shown = {
        "Query": query.face(lab.crops.cropper()),
        f"Match: {people[place]}": lab.crops.of([dataset.train[indices[place]]])[0],
    }
    summary = f"{model.title} ranks {people[place]} at number {place + 1}."
    if true_person is not None and (own := insights.placing_of(true_person, people, indices)):
        summary += f" The true person, {true_person}, is at number {own.rank} of {len(people):,}."
        if own.rank != place + 1:
            shown[f"Nearest of {true_person}"] = lab.crops.of([dataset.train[own.index]])[0]
    st.write(plain(summary))

    faces = np.array(list(shown.values()))
    rebuilt = eigen.inverse_transform(eigen.transform(faces))
    pictures, bars = st.columns(2, gap="medium")
    with pictures:
        st.caption(f"Each face above what eigenfaces keep of it at k = {eigen.n_components_}.")
        tiles = [
            Tile([picture_uri(face), picture_uri(kept)], title)
            for title, face, kept in zip(shown, faces, rebuilt, strict=True)
        ]
        show_tiles(tiles, "why faces", size=112, png="why-this-match")
    with bars:
        if (faces[0] == faces[1]).all():
            st.info("The match is this very photo, so no eigenface differs. Choose a test photo.")
        else:
            _show_differences(eigen, insights.distance_shares(eigen, *eigen.features(faces[:2])))
    how_it_works(
        "The squared distance is a sum with one term for each eigenface. "
        "When a few light or pose components make up most of it, identity has little say.",
        r"d^2 = \sum_{i=1}^{k} \bigl(w_i^{\text{query}} - w_i^{\text{match}}\bigr)^2",
    )


def _show_differences(eigen: Eigenfaces, shares: Array) -> None:
    largest = np.argsort(-shares)[:_CHARTED]
    st.caption("The eigenfaces along which the query and the match differ most.")
    chart(figures.distance_shares(largest, shares[largest]), "distance-shares")
    tiles = [
        Tile([signed_uri(eigen.eigenfaces_[at])], f"{at + 1}: {shares[at]:.0%}")
        for at in largest[:_PICTURED]
    ]
    show_tiles(tiles, "why components", size=72)
