from facerec.ui.frame import page
from facerec.ui.landmarks.review import show_landmarks

with page("Landmarks", "Five points on each face line it up with all the others.") as context:
    show_landmarks(context)
