from facerec.ui import evaluate_view
from facerec.ui.frame import page
from facerec.ui.settings_view import choose_method, show_left_out
from facerec.ui.widgets import open_tab

TABS = {
    "Accuracy against k": evaluate_view.by_k,
    "People": evaluate_view.by_person,
    "Mistakes": evaluate_view.mistakes,
    "Rank and ROC": evaluate_view.curves,
    "Confusion": evaluate_view.confusion,
    "All methods": evaluate_view.methods,
}

with page("Evaluate", "How well it recognises photos that it was not trained on.") as visit:
    choose_method(visit)
    evaluate_view.show_scores(visit)
    show_left_out(visit)
    open_tab(TABS, visit, "evaluate tabs")
    evaluate_view.show_downloads(visit)
