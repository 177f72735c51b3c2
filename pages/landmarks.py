from facerec.ui.frame import next_steps, page
from facerec.ui.review_view import show_landmarks

with page("Landmarks", "Five points on each face line it up with all the others.") as visit:
    show_landmarks(visit)
    next_steps("Landmarks", Train="Next: train")
