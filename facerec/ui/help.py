"""Say what each page is for, and the words that it uses."""

import streamlit as st

from facerec.ui.state.context import Context

_TEXTS = {
    "Photos": """
Add a folder for each person, a zip, or photos straight from a phone: faces without a name are
sorted into groups for you to name. Three or more photos of each person work best.

A **workspace** holds one set of photos with its points, settings and kept runs.
A **tag** is any attribute, such as *glasses: yes*. Evaluate can break accuracy down by it.
""",
    "Landmarks": """
Each face needs five **landmarks**: the two eyes, the tip of the nose and the two corners of the
mouth. They are found for you where possible; click a face to check or move them.

The points **align** the photo: it is turned, scaled and cut to 64×64 so that they fall in the
same places in every face.
""",
    "Train": """
**Training photos** are the ones that the model remembers. **Test photos** are held back, to see
whether it recognises photos that it has never seen.

The **anchors** are five fixed places in the 64×64 face. The **template** starts there, and moves
to the average place of the training faces' points.

**Eigenfaces** describe a face by a few numbers, and **k** says how many. **Fisherfaces** choose
those numbers to tell people apart. **LBPH** (local binary pattern histograms) counts tiny
textures. **Gabor faces** measure edges at several sizes and angles. **SFace** is a network that was
trained beforehand on other people's photos. **dlib** is an older one, to compare it with.
""",
    "Explore": """
The **mean face** is the average of the training faces. An **eigenface** is one way in which they
differ from it, and its **eigenvalue** says by how much. A face's **weights** say how much of each
eigenface it holds; they are its place in **face space**.

Start with Eigenfaces, then Rebuild. The maths works the equations through with your numbers.
""",
    "Evaluate": """
Each test photo gets the name of its nearest training photo. **Top-1** is the share that get the
right one. The **CMC** (cumulative match curve) shows how that grows if the first 2, 3, … matches
count. The **ROC** shows the price of a threshold: accept more true matches, and more false ones
come with them.

**Verification** asks whether two photos show one person. A **false match** accepts two different
people, and a **false non-match** refuses one person. The **EER** (equal error rate) is where the
two are equal. **Errors by group** shows whether those errors fall on everyone alike.

Keep a run before you change a setting. The report holds every figure, ready to hand in.
""",
    "Identify": """
The nearest photo is named only if it is near enough. That **threshold** is set so that few
strangers would pass; between known and stranger, the answer is *not sure*. A face that is
too small or blurred to judge is *unclear*.

A new photo is matched against every named photo. A test photo is matched against the training
photos alone, so that it cannot find itself.
""",
    "Class": """
A lecturer starts a class and shows its QR code. Each student scans it, gives a name and five
photos, and can then use the whole class's gallery with their own settings.

Classmates see names and small faces. The lecturer also sees the photos, and can export them.
A student can withdraw at any time, and everything is deleted when the class ends.
""",
}


def show_help(context: Context, page: str) -> None:
    st.markdown(_TEXTS[page])
