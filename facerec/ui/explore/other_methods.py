"""Show what Fisherfaces, LBPH and Gabor faces see."""

import numpy as np
import streamlit as st

from facerec.methods import gabor_features
from facerec.methods.fisherfaces import Fisherfaces
from facerec.methods.lbph import LBPH
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import fragment
from facerec.ui.widgets.basic import how_it_works, open_view
from facerec.ui.widgets.pictures import picture_uri, signed_uri
from facerec.ui.widgets.query import choose_query
from facerec.ui.widgets.tiles import Tile, show_tiles


@fragment
def other_methods(context: Context) -> None:
    views = {
        "Fisherfaces": _fisherfaces,
        "LBP codes": _lbp_codes,
        "Gabor responses": _gabor_responses,
    }
    open_view(views, context)


def _fisherfaces(context: Context) -> None:
    model = context.lab.using(method="fisherfaces").model
    assert isinstance(model, Fisherfaces)
    st.caption("The patterns that best separate these people, rather than their light or pose.")
    tiles = [
        Tile([signed_uri(face)], f"Fisherface {at + 1}")
        for at, face in enumerate(model.fisherfaces_[:16])
    ]
    show_tiles(tiles, "fisherfaces", size=104, png="fisherfaces")
    how_it_works(
        "Eigenfaces ignore who is who, while Fisherfaces use the names. "
        "They favour directions in which people differ and each person's own photos agree.",
        r"\max_w \; \frac{w^\top S_b\, w}{w^\top S_w\, w}",
    )


def _lbp_codes(context: Context) -> None:
    face = choose_query(context).face
    faces = np.array([face, face * 0.3])
    st.caption("Each pixel becomes a code for which neighbours are brighter. Dimming changes none.")
    tiles = [
        tile
        for title, shown, codes in zip(("Photo", "Dimmed"), faces, LBPH().codes(faces), strict=True)
        for tile in (Tile([picture_uri(shown)], title), Tile([picture_uri(codes)], "Its codes"))
    ]
    show_tiles(tiles, "lbp", size=160, png="lbp-codes")
    how_it_works(
        "Eight comparisons with the neighbours make an eight-bit code for each pixel. "
        "Faces are compared by how often each code occurs in each cell of a grid.",
        r"\mathrm{LBP}(c) = \sum_{p=0}^{7} 2^p\,[\,I_p \ge I_c\,]",
    )


def _gabor_responses(context: Context) -> None:
    face = choose_query(context).face
    responses = gabor_features.gabor_magnitudes(gabor_features.resampled(face[None]))[0]
    st.caption("Bright where the face has stripes of that width and direction.")
    groups = {"Photo": [Tile([picture_uri(face)])]}
    for wavelength, maps in zip(gabor_features.WAVELENGTHS, responses, strict=True):
        groups[f"Wavelength {wavelength:g} px"] = [
            Tile(
                [picture_uri(255 * np.sqrt(strength / (maps.max() + 1e-9)))],
                note=f"{180 * at // len(maps)}°",
            )
            for at, strength in enumerate(maps)
        ]
    show_tiles(groups, "gabor", size=52, png="gabor-responses")
    how_it_works(
        "A Gabor filter is a small patch of stripes, and its response is strong wherever the face "
        "looks like it. The strength changes little when the face shifts a pixel or the light "
        "changes.",
        r"\bigl|\, I * e^{-(x^2+y^2)/2\sigma^2}\,"
        r"e^{\,2\pi i\,(x\cos\theta + y\sin\theta)/\lambda} \,\bigr|",
    )
