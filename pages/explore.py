from facerec.ui.explore.alignment import alignment
from facerec.ui.explore.basics import components, eigenfaces
from facerec.ui.explore.break_face import break_face
from facerec.ui.explore.face_map import face_map
from facerec.ui.explore.find_faces import find_faces
from facerec.ui.explore.maths import maths
from facerec.ui.explore.other_methods import other_methods
from facerec.ui.explore.rebuild import rebuild
from facerec.ui.explore.walk import walk
from facerec.ui.explore.why import why
from facerec.ui.frame import page
from facerec.ui.widgets.basic import open_tab

TABS = {
    "Eigenfaces": eigenfaces,
    "Rebuild": rebuild,
    "Walk": walk,
    "Map": face_map,
    "Components": components,
    "Why this match": why,
    "Break a face": break_face,
    "Find faces": find_faces,
    "Alignment": alignment,
    "The maths": maths,
    "Other methods": other_methods,
}

with page("Explore", "How eigenfaces work, and why they fail, on these very photos.") as context:
    open_tab(TABS, context, "explore tabs")
