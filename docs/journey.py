"""Make the first screen's five pictures, from the drawn sample."""

import numpy as np
from PIL import Image, ImageDraw

from facerec.samples.drawn import sample_files
from facerec.ui import welcome
from facerec.ui.widgets.pictures import POINT_COLOURS
from tests.helpers import lab_of

SIDE, TOP = 240, 35

lab = lab_of(sample_files(), method="eigenfaces")
test, match = lab.dataset.test[0], lab.dataset.train[lab.evaluation.nearest[0]]


def photo(at):
    pixels = lab.store.decoded(lab.dataset.photos[at].digest).at(1).pixels
    return Image.fromarray(pixels[TOP : TOP + 200]).resize((SIDE, SIDE))


marked = photo(test)
for xy, colour in zip(lab.dataset.points[test], POINT_COLOURS, strict=True):
    ImageDraw.Draw(marked).circle(np.subtract(xy, (0, TOP)) * SIDE / 200, 6, colour, "black")
four = [127.5 + 127.5 * face / abs(face).max() for face in lab.model.eigenfaces_[:4]]
pictures = {
    "photo": photo(test),
    "points": marked,
    "aligned": Image.fromarray(lab.crops.of([test])[0].astype(np.uint8)),
    "eigenfaces": Image.fromarray(np.block([four[:2], four[2:]]).astype(np.uint8)),
    "match": photo(match),
}
for name in welcome.STEPS:
    pictures[name].resize((SIDE, SIDE)).save(f"{welcome.__path__[0]}/{name}.jpg", quality=85)
