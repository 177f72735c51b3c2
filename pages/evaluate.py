from facerec.ui.evaluate import experiments, tabs
from facerec.ui.frame import page
from facerec.ui.train.parts import show_left_out
from facerec.ui.widgets.basic import open_tab
from facerec.ui.widgets.settings import choose_method, explain_method

TABS = {
    "Accuracy against k": tabs.by_k,
    "People": tabs.by_person,
    "Mistakes": tabs.mistakes,
    "Rank and ROC": tabs.curves,
    "Confusion": tabs.confusion,
    "Runs": experiments.runs,
    "All methods": experiments.methods,
    "Training photos": experiments.training_photos,
    "Tags": experiments.tags,
}

with page("Evaluate", "How well it recognises photos that it was not trained on.") as context:
    choose_method(context)
    explain_method(context)
    tabs.show_scores(context)
    show_left_out(context)
    open_tab(TABS, context, "evaluate tabs")
    tabs.show_downloads(context)
