"""Show how well a method tells pairs of one person from pairs of two, overall and by group."""

import streamlit as st

from facerec._support.tables import csv_bytes
from facerec.errors import FacerecError
from facerec.lab.comparison import compared_methods
from facerec.lab.groups import Grouping, compare_groups, group_tags
from facerec.lab.protocol import PairList
from facerec.lab.verification import Verification
from facerec.limits import MB
from facerec.networks.assets import RESNET
from facerec.photos.annotations.pair_list import read_pairs
from facerec.ui.evaluate import pair_figures
from facerec.ui.navigation import link_to
from facerec.ui.state.context import Context
from facerec.ui.widgets.actions import action_button
from facerec.ui.widgets.assets import offer_asset
from facerec.ui.widgets.basic import plain, table
from facerec.ui.widgets.charts import chart
from facerec.ui.widgets.downloads import download, download_csv
from facerec.ui.widgets.tiles import show_tiles
from facerec.ui.widgets.uploads import taking_uploads

_MOST_LIST_BYTES = 10 * MB
_MOST_ROWS = 2_000_000
_RATES = 0.1, 0.01, 0.001


def verification(context: Context) -> None:
    st.caption(
        "Verification asks whether two photos show one person. A genuine pair does, and an "
        "impostor pair does not. A pair is accepted if its distance is below the threshold."
    )
    pairs = _choose_pairs(context)
    with st.container():
        result = context.lab.verify(pairs)
    figures, numbers = st.columns([3, 2], gap="large")
    with figures:
        _drag_threshold(result)
    with numbers:
        table(pair_figures.summary_rows(result))
        for note in result.notes:
            st.caption(plain(note))
        download("Every score (CSV)", "scores.csv", lambda: _scores_file(result))
    left, right = st.columns(2)
    with left:
        if det := pair_figures.det_curve(result.scores):
            st.caption("DET: each threshold trades one error for the other. Lower is better.")
            chart(det, "det")
        else:
            st.caption("There is no DET curve, as one threshold parts these pairs without error.")
    with right:
        st.caption("ROC: the same trade, with the genuine pairs that are accepted.")
        chart(pair_figures.roc_curve(result.scores), "pairs-roc")
    worst = pair_figures.worst_pairs(result, context.workspace)
    show_tiles(worst, "worst pairs", size=104, png="worst-pairs")


def _choose_pairs(context: Context) -> PairList | None:
    lists, workspace = context.session.private.pair_lists, context.workspace.id

    def take(files: list[tuple[str, bytes]]) -> None:
        ((name, content),) = files
        read_pairs(content, list({photo.path for photo in context.collection.photos}), name)
        lists[workspace] = PairList(name, content)

    listed = lists.get(workspace)
    scored = f"the pairs in {plain(listed.name)}" if listed else "all pairs of the photos"
    with st.expander(f"Scoring {scored}", icon=":material/list:"):
        st.file_uploader(
            "A list of pairs: LFW's pairs.txt, or a table of two files and “same” or “different”.",
            max_upload_size=_MOST_LIST_BYTES // MB,
            **taking_uploads("pair list", take),
        )
        if listed:
            action_button(context, "Score all pairs instead", lambda: lists.pop(workspace, None))
    return listed


@st.fragment
def _drag_threshold(result: Verification) -> None:
    scores, above = result.scores, st.container()
    ends = [float(own[at]) for own in scores.finite for at in (0, -1)]
    low, high = min(ends), max(*ends, min(ends) + 0.001)
    start = min(max(result.usual_threshold, low), high)
    digits = "%.0f" if high > 100 else "%.3f"
    threshold = st.slider("Threshold", low, high, start, (high - low) / 500, digits)
    false_matches, false_non_matches = scores.errors_at(threshold)
    with st.container(horizontal=True):
        st.metric("False matches", f"{false_matches:.2%}", help="Impostor pairs accepted")
        st.metric("False non-matches", f"{false_non_matches:.2%}", help="Genuine pairs refused")
    with above:
        chart(pair_figures.histograms(scores, threshold), "pair-distances")


def _scores_file(result: Verification) -> bytes:
    if len(result.pairs) > _MOST_ROWS:
        raise FacerecError(
            f"A download holds {_MOST_ROWS:,} pairs at most. For more, export the workspace and "
            "run “facerec verify” with --scores."
        )
    return csv_bytes(result.rows())


def errors_by_group(context: Context) -> None:
    lab, private = context.lab, context.session.private
    st.caption(
        "A method can name everyone rightly, and still take strangers for each other far more "
        "often in one group than in another. Pairs show that where accuracy does not."
    )
    if not (tags := group_tags(lab)):
        st.info("This takes a tag that puts people in groups, such as age, sex or ethnicity.")
        link_to("Photos", "Tag people, one by one or from a table")
        return
    grouping = private.groupings[context.workspace.id] = _choose_grouping(context, tags)
    with st.container():
        if not RESNET.find():
            offer_asset(context, RESNET, "Add dlib's older network, to compare it with SFace.")
        comparison = compare_groups(lab, grouping, private.pair_lists.get(context.workspace.id))
        for problem in comparison.problems:
            st.info(plain(problem), icon=":material/info:")
    if not (rows := pair_figures.group_rows(comparison)):
        return
    for column, kind in zip(st.columns(2), pair_figures.KINDS, strict=True):
        if drawn := pair_figures.group_chart(comparison, kind):
            with column:
                chart(drawn, kind.lower().replace(" ", "-"))
    st.caption(pair_figures.about_groups(grouping))
    table(rows)
    download_csv("Errors by group (CSV)", "errors-by-group.csv", lambda: rows)


def _choose_grouping(context: Context, tags: list[str]) -> Grouping:
    lab, settings = context.lab, context.settings
    methods = compared_methods(settings)
    usual = dict.fromkeys([lab.method, *(["dlib"] if "dlib" in methods else [])])
    with st.container(horizontal=True):
        tag = st.selectbox("Group by", tags, width=200)
        chosen = st.multiselect(
            "Methods",
            methods,
            [name for name in usual if name in methods],
            format_func=lambda name: settings.method_class(name).title,
            width=420,
        )
        rate = st.selectbox("False matches in all", _RATES, 1, "{:.1%}".format, width=180)
    return Grouping(tag, tuple(chosen), rate)
