from facerec.ui.frame import page
from facerec.ui.landmarks.review import show_landmarks
from facerec.ui.navigation import link_to
from facerec.workspace.rights import Right

with page("Landmarks", "Five points on each face line it up with all the others.") as context:
    if not context.workspace.allows(Right.CHANGE_PHOTOS):
        link_to("Class", "Check your own points on the Class page")
    else:
        show_landmarks(context)
