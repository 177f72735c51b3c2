from facerec.ui.classes.entry import show_class
from facerec.ui.frame import page

PURPOSE = "Build one gallery together, from your phones."

with page("Class", PURPOSE, needs_photos=False, shows_access=False) as context:
    show_class(context)
