import streamlit as st

from facerec.ui.evaluate import experiments, pairs, results, tabs
from facerec.ui.frame import page
from facerec.ui.navigation import next_steps
from facerec.ui.train.parts import show_left_out
from facerec.ui.widgets.basic import open_tab, problems_shown
from facerec.ui.widgets.settings import choose_method, explain_method

TABS = {
    "Accuracy against k": tabs.by_k,
    "People": tabs.by_person,
    "Mistakes": tabs.mistakes,
    "Rank and ROC": tabs.curves,
    "Confusion": tabs.confusion,
    "Verification": pairs.verification,
    "Errors by group": pairs.errors_by_group,
    "Runs": experiments.runs,
    "All methods": experiments.methods,
    "Training photos": experiments.training_photos,
    "Folds": experiments.cross_validation,
    "Tags": experiments.tags,
}
NEED_NO_SCORE = "Runs", "All methods", "Training photos", "Folds", "Verification", "Errors by group"

with page("Evaluate", "How well it recognises photos that it was not trained on.") as context:
    choose_method(context)
    explain_method(context)
    with st.container(), problems_shown():  # the kept runs and the report need no score
        tabs.show_scores(context)
        show_left_out(context)
    if results.has_score(context.lab):
        open_tab(TABS, context, "evaluate tabs")
    else:
        next_steps("Evaluate", Photos="Add photos", Train="Change the settings")
        open_tab({name: TABS[name] for name in NEED_NO_SCORE}, context, "tabs without a score")
    tabs.show_downloads(context)
