"""Show the template on the mean face."""

import streamlit as st

from facerec._support.wording import count_of
from facerec.alignment.template import Template
from facerec.lab.insights import points_on_template
from facerec.lab.lab import Lab
from facerec.ui.widgets import figures
from facerec.ui.widgets.charts import chart

_PHOTOS = 100


def show_template(lab: Lab, template: Template) -> None:
    train = lab.dataset.train[:: len(lab.dataset.train) // _PHOTOS + 1]
    mean_face = lab.memo.get("mean face", lab.dataset.key, lambda: lab.crops.of(train).mean(axis=0))
    landed = points_on_template([lab.dataset.points[at] for at in train], template.points_xy)
    chart(figures.template_history(template, mean_face, landed), "template")
    moves = ", ".join(f"{move:.3g}" for move in template.moves_px)
    st.caption(
        "The template (crosses) is where every face's five points should land; the dots are where "
        f"those of {count_of(len(train), 'photo')} do. It starts at the anchors (rings), five "
        "fixed places in the 64×64 face, and each round moves it to the mean of all photos' dots. "
        f"Largest move in each round: {moves} px."
    )
