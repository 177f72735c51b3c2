from facerec.photos.photo import as_points
from facerec.ui.widgets.draft import Draft
from tests.helpers import POINTS

FIVE = as_points(POINTS)
CLICKS = [(point, point) for point in FIVE]


def test_strokes_count_once_however_they_are_batched_or_repeated():
    draft = Draft((120, 150))
    for sent in (2, 2, 3, 5, 5):
        draft.read_strokes(0, CLICKS[:sent], scale=1)
    assert draft.points == FIVE


def test_a_sixth_click_changes_nothing():
    draft = Draft((120, 150))
    draft.read_strokes(0, [*CLICKS, ((5, 5), (5, 5))], scale=1)
    assert draft.points == FIVE


def test_deleting_ink_from_the_middle_keeps_the_points():
    draft = Draft((120, 150))
    draft.read_strokes(0, CLICKS[:3], scale=1)
    draft.read_strokes(0, [CLICKS[0], CLICKS[2]], scale=1)
    assert (draft.points, draft.sheet) == (FIVE[:3], 1)


def test_drag_pick_nudge_and_undo():
    draft = Draft((120, 150), FIVE, FIVE)
    draft.read_strokes(
        0, [((62, 83), (70, 90)), CLICKS[0], ((20, 30), (20, 30)), ((5, 140), (5, 140))], scale=1
    )
    draft.nudge(-99, 1)
    assert draft.points == ((0, 31), FIVE[1], (70, 90), *FIVE[3:])
    for _ in range(3):
        draft.undo()
    assert (draft.points, draft.can_undo) == (FIVE, False)
