from facerec.settings import general_options
from facerec.ui.frame import page
from facerec.ui.identify.live import live
from facerec.ui.identify.many import many_photos
from facerec.ui.identify.tabs import compare_two, who_is_this
from facerec.ui.widgets.basic import open_tab
from facerec.ui.widgets.settings import choose_method, choose_option, explain_method

TABS = {
    "Who is this?": who_is_this,
    "Live": live,
    "Many photos": many_photos,
    "Compare two photos": compare_two,
}

with page("Identify", "Name a face, or find that it is nobody in the gallery.") as context:
    choose_method(context)
    explain_method(context)
    open_tab(TABS, context, "identify tabs")
    choose_option(context, general_options()["false_accept_rate"])
