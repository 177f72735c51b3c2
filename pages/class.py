from facerec.ui.classes.entry import show_class
from facerec.ui.frame import page

with page("Class", "Build one gallery together, from your phones.", needs_photos=False) as context:
    show_class(context)
